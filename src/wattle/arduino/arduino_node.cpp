#ifdef ARDUINO
#include "arduino_node.h"

WattleNodeBase::WattleNodeBase(uint8_t *buffer, size_t frame_bytes, Stream *line, FrameFunction send_frame,
                               ReceiveFunction receive_frame)
    : WattleDevice(line, send_frame), begun_(), has_command_(), may_join_(), buffer_(buffer),
      receive_frame_(receive_frame), config_()
{
    config_.frame_bytes = frame_bytes;
}

void WattleNodeBase::useGateway(const wattle_link_gateway &gateway)
{
    config_.gateway = &gateway;
    takeHeartbeats();
#if WATTLE_BOARD_HAS_NOISE
    config_.entropy = {wattle_board_noise, &config_.heartbeat};
#endif
}

/* Before each call of the node. */
int8_t WattleNodeBase::ready()
{
    if (!stackHas(PLAIN_STACK)) {
        return WATTLE_ERR_MEMORY;
    }
    if (begun_) {
#if WATTLE_BOARD_HAS_GENERATOR
        /* Once joined, renew on the noise, which is there even when the generator is not. */
        if (config_.entropy.fill == wattle_board_random && hasId()) {
            useEntropy({wattle_board_noise, &config_.heartbeat});
        }
#endif
        return WATTLE_OK;
    }
    __asm__ volatile("" : "=m"(node_)); /* the compiler must not take it for unset: see the constructor */
    int8_t result = static_cast<int8_t>(wattle_node_begin(&node_, &config_));
    begun_ = result == WATTLE_OK;
    if (result == WATTLE_ERR_SIZE) { /* storage of a size that will not do counts as none */
        has_store_ = false;
    }
    return begun_ ? WATTLE_OK : WATTLE_ERR_STORE;
}

__attribute__((noinline)) bool WattleNodeBase::hasId() const
{
    return wattle_node_id(&node_) != 0;
}

int WattleNodeBase::begin()
{
    return ready();
}

uint32_t WattleNodeBase::id()
{
    return begun_ || ready() == WATTLE_OK ? wattle_node_id(&node_) : 0;
}

int WattleNodeBase::forget()
{
    int result = ready();

    if (result != WATTLE_ERR_MEMORY) {
        result = has_store_ ? wattle_node_forget(&node_) : WATTLE_ERR_STORE;
    }
    return result;
}

/* Not inlined, or main() would keep its locals for ever. */
__attribute__((noinline)) int WattleNodeBase::provision(Stream &cable, uint32_t timeout_ms)
{
    uint8_t *status = buffer_ + WATTLE_NODE_IDENTITY_BYTES;
    size_t len = 0;

    if (ready() == WATTLE_ERR_MEMORY) {
        return WATTLE_ERR_MEMORY;
    }
    has_command_ = false;
    for (;;) {
        wattle_node_cable(&node_, status, buffer_, len);
        wattle_wipe(buffer_, WATTLE_NODE_IDENTITY_BYTES);
        if (!has_store_) {
            status[1] = STORE_MISSING;
        }
        writeSlip(cable, status, WATTLE_NODE_STATUS_BYTES);
        if (status[1] != STORE_BLANK || !openStatusWindow(timeout_ms)) {
            return status[1] == STORE_PROVISIONED ? WATTLE_OK : WATTLE_ERR_STORE;
        }
        len = readSlip(cable, buffer_, WATTLE_NODE_IDENTITY_BYTES);
    }
}

/* Sending. */

/* Send the frame in the buffer, unless the call that was to make it failed. */
__attribute__((noinline)) int WattleNodeBase::sendBuffer(int result)
{
    if (result != WATTLE_OK) {
        return result;
    }
    return transmit(buffer_, len_) ? WATTLE_OK : WATTLE_ERR_IO;
}

int WattleNodeBase::sendBytes(const void *reading, size_t len, bool in_flash)
{
    int8_t result = ready();

    if (result != WATTLE_OK) {
        return result;
    }
    uint8_t *text = buffer_ + WATTLE_NODE_READING_OFFSET;
    has_command_ = false;
    if (in_flash) {
        memcpy_P(text, reading, len);
    } else if (reading != nullptr) {
        memmove(text, reading, len); /* it may be the last command */
    }
    return sendBuffer(wattle_node_seal(&node_, buffer_, config_.frame_bytes, &len_, text, len));
}

__attribute__((noinline)) int WattleNodeBase::poll()
{
    int8_t result = ready();

    if (result == WATTLE_OK) {
        result = static_cast<int8_t>(wattle_node_poll(&node_, buffer_, WATTLE_NODE_POLL_BYTES, &len_));
    }
    return sendBuffer(result);
}

bool WattleNodeBase::pollIsDue()
{
    return ready() == WATTLE_OK && (wattle_node_due(&node_) & WATTLE_NODE_DUE_POLL);
}

/* Without an identity a join may start afresh, which it must not do on mere noise. */
bool WattleNodeBase::pieceIsDue() const
{
    return begun_ && (wattle_node_due(&node_) & WATTLE_NODE_DUE_ANNOUNCE) && (may_join_ || hasId());
}

/* Receiving. */

int WattleNodeBase::receive(const uint8_t *frame, size_t frame_len)
{
    int8_t result = ready();

    has_command_ = false;
    if (result == WATTLE_OK) {
        size_t cap = config_.frame_bytes - WATTLE_NODE_REPLY_OVERHEAD_BYTES;

        result =
            static_cast<int8_t>(wattle_node_open(&node_, buffer_ + COMMAND_AT, cap, &len_, frame, frame_len));
    }
    if (result != WATTLE_OK || len_ == 0) {
        return result;
    }
    buffer_[COMMAND_AT + len_] = 0;
    has_command_ = true;
    return static_cast<int>(len_);
}

int WattleNodeBase::awaitCommand(uint32_t window_ms)
{
    uint8_t *frame = buffer_ + RECEIVED_AT;
    size_t cap = config_.frame_bytes;
    int failure = WATTLE_OK;

    has_command_ = false;
    openWindow(window_ms);
    do {
        size_t len = 0;

        if (line_ != nullptr) {
            len = readSlip(*static_cast<Stream *>(line_), frame, cap);
        } else {
            idle();
            if (receive_frame_ != nullptr) {
                len = receive_frame_(frame, cap);
            }
        }
        int result = len != 0 && len <= cap ? receive(frame, len) : 0;
        if (result > 0) {
            poll(); /* if it fails, the gateway repeats the command, and so asks again */
            return result;
        }
        if (result != WATTLE_OK && result != WATTLE_ERR_DECRYPT) { /* the air is full of others' frames */
            failure = result;
        }
    } while (windowIsOpen());
    return failure;
}

/* Renewing and joining. */

int WattleNodeBase::renewSession()
{
    int result = ready();

    if (result == WATTLE_OK) {
        result = hasId() ? wattle_node_renew(&node_) : WATTLE_ERR_STORE;
    }
    return result;
}

int WattleNodeBase::startJoin(const wattle_rng &generator)
{
    int result = ready();

    config_.entropy = generator;
    may_join_ = true;
    return result == WATTLE_OK && !hasId() ? wattle_node_renew(&node_) : result;
}

int WattleNodeBase::joinCode(char code[WATTLE_NODE_CODE_BYTES])
{
    int result = ready();

    code[0] = '\0';
    return result == WATTLE_OK ? wattle_node_join_code(&node_, code) : result;
}

bool WattleNodeBase::hasRoom(size_t work_bytes) const
{
    return stackHas(work_bytes + stackFor(*config_.gateway, KECCAK_ONLY_STACK, ANY_STACK));
}

/* A node that is backing off makes none. */
int WattleNodeBase::sendPiece(int result)
{
    return len_ == 0 ? result : sendBuffer(result);
}

int WattleNodeBase::announce(void *work, size_t work_len)
{
    has_command_ = false;
    return wattle_node_announce(&node_, buffer_, config_.frame_bytes, &len_, work, work_len);
}

#endif
