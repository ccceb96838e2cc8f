/* Public header. */
/* The node link as an Arduino class. docs/how-to/arduino.md is its manual.
 *
 *     WattleNode<GATEWAY_KEY_WORK> node(gateway_key, Serial);
 *     node.send("21.5");
 *     if (node.listen(1000) > 0) { ... node.command() ... }
 */
#ifndef WATTLE_ARDUINO_NODE_H
#define WATTLE_ARDUINO_NODE_H

#include "../node/node.h"
#include "arduino_send.h"

/* All of WattleNode that depends on neither the workspace's size nor the frame's. */
class WattleNodeBase : public WattleDevice
{
  public:
    /* Copy a frame that has arrived to `frame`, and return its length; return 0 at once if none has. */
    typedef size_t (*ReceiveFunction)(uint8_t *frame, size_t cap);

    /* Read the store. Each other call does so if need be, so this only reports damage early. */
    int begin();

    /* The node's id, or 0 without an identity. */
    uint32_t id();

    /* Report the store's state over a trusted cable. If it is blank, wait for `wattle node add` to fill it.
     * Returns WATTLE_OK once the node has an identity, else WATTLE_ERR_STORE. */
    int provision(Stream &cable, uint32_t timeout_ms = FOREVER);

    /* Erase the identity for good, or clear a damaged store. */
    int forget();

    /* Send a frame without a reading, which acknowledges the last command and invites the next. */
    int poll();

    /* Take a frame from the sketch's own radio. Returns the length of the command in it, 0 if it has none for
     * the sketch, or an error. */
    int receive(const uint8_t *frame, size_t len);

    /* The command whose length the last call returned, with a zero after it. Any other frame ends it. */
    const char *command() const
    {
        return has_command_ ? reinterpret_cast<const char *>(buffer_ + COMMAND_AT) : "";
    }

    /* Whether sendDue has something to do. */
    bool isDue()
    {
        return pollIsDue() || pieceIsDue();
    }

    /* Renew on this noise, in place of the board's own. */
    void useEntropy(const wattle_rng &noise)
    {
        config_.entropy = noise;
        may_join_ = false;
    }

    /* The code by which the operator approves a join, once its first piece has left. */
    int joinCode(char code[WATTLE_NODE_CODE_BYTES]);

#if WATTLE_BOARD_EEPROM_BYTES
    /* Storage in a part of the EEPROM. One that would pass its end counts as none. */
    static wattle_storage eeprom(size_t address, size_t len)
    {
        return wattle_eeprom_storage(address, len);
    }
#endif

  protected:
    /* A received frame lies so far into the buffer that a poll does not reach its command. */
    static const size_t COMMAND_AT = WATTLE_NODE_POLL_BYTES;
    static const size_t RECEIVED_AT = COMMAND_AT - WATTLE_NODE_COMMAND_OFFSET;

    /* The stack of a call and of an interrupt at its deepest, beside any workspace. Tests hold these to the
     * real thing on AVR. */
    static const size_t PLAIN_STACK = 376, KECCAK_ONLY_STACK = 336, ANY_STACK = 640;

    /* `buffer` has RECEIVED_AT + frame_bytes. It leaves node_ as it is, which may have survived a sleep. */
    __attribute__((noinline)) WattleNodeBase(uint8_t *buffer, size_t frame_bytes, Stream *line,
                                             FrameFunction send_frame, ReceiveFunction receive_frame);

    void useStorage(const wattle_storage &storage)
    {
        adopt(config_.storage, storage, 1);
        takeHeartbeats();
    }

    template <size_t BYTES = WATTLE_BOARD_STORAGE_BYTES> void useStorage()
    {
        static_assert(BYTES != 0, "this board has no built-in store: give the node a wattle_storage as its "
                                  "last argument, as docs/how-to/arduino.md shows");
#if WATTLE_BOARD_EEPROM_BYTES
        useEeprom(config_.storage, 0);
        config_.storage.len = BYTES;
        has_store_ = true;
#else
        useStorage(wattle_board_storage());
#endif
    }

    void useGateway(const wattle_link_gateway &gateway);
    int sendBytes(const void *reading, size_t len, bool in_flash);
    int renewSession();
    int startJoin(const wattle_rng &generator);
    bool pollIsDue();
    bool pieceIsDue() const;
    bool hasRoom(size_t work_bytes) const;
    int announce(void *work, size_t work_len);
    int sendPiece(int result);
    int awaitCommand(uint32_t window_ms);

  private:
    /* Without a KEM, the EEPROM's own heartbeats are enough. */
    void takeHeartbeats()
    {
        config_.heartbeat = {writeHeartbeat, static_cast<WattleDevice *>(this)};
    }

    int8_t ready();
    bool hasId() const;
    int sendBuffer(int result);

    bool begun_, has_command_, may_join_;
    uint8_t *buffer_;
    size_t len_; /* of what the node last put in the buffer */
    ReceiveFunction receive_frame_;
    wattle_node_config config_;
    wattle_node node_;
};

/* KEM_WORK comes with the key from `wattle header`; with 0 the node links no KEM, and neither renews nor
 * joins. A reading holds FRAME_BYTES - 16 bytes, and a command FRAME_BYTES - 24.
 *
 * The calls give node.h's results. The KEM's workspace lies on the stack, and is given back before the radio
 * is called. On the boards of docs/reference/boards.md a call returns WATTLE_ERR_MEMORY rather than overflow
 * it. */
template <size_t KEM_WORK = 0, size_t FRAME_BYTES = 51>
class WattleNode
    : public WattleNodeBase,
      public WattleSend<WattleNode<KEM_WORK, FRAME_BYTES>, FRAME_BYTES - WATTLE_NODE_OVERHEAD_BYTES>
{
    static const size_t WORK_BYTES = WATTLE_NODE_WORK(KEM_WORK);

    static_assert(FRAME_BYTES >= WATTLE_NODE_MIN_FRAME_BYTES && FRAME_BYTES <= WATTLE_NODE_MAX_FRAME_BYTES,
                  "a frame has 32 to 4096 bytes");
    static_assert(
        WATTLE_BOARD_RAM_BYTES == 0 || 0UL + sizeof(WattleNodeBase) + FRAME_BYTES +
                                               (KEM_WORK ? WORK_BYTES + KECCAK_ONLY_STACK : PLAIN_STACK) <=
                                           WATTLE_BOARD_RAM_BYTES,
        "this chip has too little RAM: take an ML-KEM key, smaller frames, or WattleNode<> without a key");

  public:
    /* A last argument, which may be left out on a board that has a store, is a wattle_storage. */
    template <class... Storage>
    explicit WattleNode(Stream &line, const Storage &...storage)
        : WattleNodeBase(frame_, FRAME_BYTES, &line, nullptr, nullptr)
    {
        withoutKey(storage...);
    }

    template <class... Storage>
    explicit WattleNode(FrameFunction send_frame, ReceiveFunction receive_frame = nullptr,
                        const Storage &...storage)
        : WattleNodeBase(frame_, FRAME_BYTES, nullptr, send_frame, receive_frame)
    {
        withoutKey(storage...);
    }

    template <class... Storage>
    WattleNode(const wattle_link_gateway &gateway, Stream &line, const Storage &...storage)
        : WattleNodeBase(frame_, FRAME_BYTES, &line, nullptr, nullptr)
    {
        withKey(gateway, storage...);
    }

    template <class... Storage>
    WattleNode(const wattle_link_gateway &gateway, FrameFunction send_frame,
               ReceiveFunction receive_frame = nullptr, const Storage &...storage)
        : WattleNodeBase(frame_, FRAME_BYTES, nullptr, send_frame, receive_frame)
    {
        withKey(gateway, storage...);
    }

    /* Start to renew the session. Readings go on meanwhile; listen or sendDue does the work. */
    int renew()
    {
        needKem();
        return renewSession();
    }

    /* Without an identity, start to join or carry on. Call it after each boot. `generator` must be a true
     * random one: with noise that can be guessed, so can the node's keys. */
    int join(const wattle_rng &generator)
    {
        needKem();
        return startJoin(generator);
    }

    /* The same on the chip's own generator. */
    template <bool HAS_GENERATOR = WATTLE_BOARD_HAS_GENERATOR> int join()
    {
        static_assert(HAS_GENERATOR,
                      "this board has no true random generator: provision the node, or give join one");
        return join({wattle_board_random, nullptr});
    }

    /* Send at most one frame of the link's own: an acknowledgement, or a piece of a renewal or a join. */
    int sendDue()
    {
        if (pollIsDue()) {
            return poll();
        }
        if (KEM_WORK == 0 || !pieceIsDue()) {
            return WATTLE_OK;
        }
        return hasRoom(WORK_BYTES) ? sendPiece(makePiece()) : WATTLE_ERR_MEMORY;
    }

    /* sendDue, then receive for that long or until a command comes, which it acknowledges.
     * Returns the command's length, or else 0 or an error. */
    int listen(uint32_t window_ms)
    {
        int sent = sendDue();
        int heard = awaitCommand(window_ms);

        return heard != 0 ? heard : sent;
    }

  private:
    template <class, size_t> friend class WattleSend;

    template <class... Storage> void withoutKey(const Storage &...storage)
    {
        static_assert(KEM_WORK == 0, "give the gateway's key first: node(gateway_key, ...)");
        useStorage(storage...);
    }

    template <class... Storage> void withKey(const wattle_link_gateway &gateway, const Storage &...storage)
    {
        needKem();
        useGateway(gateway);
        useStorage(storage...);
    }

    static void needKem()
    {
        static_assert(KEM_WORK != 0,
                      "this needs the KEM: WattleNode<GATEWAY_KEY_WORK> node(gateway_key, ...)");
    }

    __attribute__((noinline)) int makePiece()
    {
        WATTLE_WORKSPACE(work, WORK_BYTES);
        return announce(work, sizeof work);
    }

    uint8_t frame_[RECEIVED_AT + FRAME_BYTES];
};

#endif
