/* A BBC micro:bit V1 that joins a gateway by itself over its serial line, then sends a count, and renews its
 * session on the command "renew". `make demo-microbit` runs it under QEMU. Text and frames share the line. */
#include <string.h>

#include "gateway_key.h" /* wattle header -k gateway.pub > gateway_key.h */
#include "serial.h"
#include "wattle/boards/board.h"

#define FRAME_BYTES 64
#define PIECE_MS    50
#define READING_MS  500

static wattle_node_config config;
static wattle_node node;
static uint8_t frame[FRAME_BYTES];

static void print(const char *text)
{
    (void)serial_write(NULL, (const uint8_t *)text, strlen(text));
}

static void check(int result)
{
    if (result != WATTLE_OK) {
        print(result == WATTLE_ERR_STORE ? "the store failed\r\n" : "a call failed\r\n");
    }
}

static void send(size_t len)
{
    static const wattle_sink line = {serial_write, NULL};

    if (len != 0) {
        check(wattle_slip_write(&line, frame, len));
    }
}

/* An acknowledgement, a piece of a join or a renewal, or nothing. */
static void send_due(void)
{
    static WATTLE_WORKSPACE(work, WATTLE_NODE_WORK(GATEWAY_KEY_WORK));
    size_t len;

    check(wattle_node_due(&node) & WATTLE_NODE_DUE_POLL
              ? wattle_node_poll(&node, frame, sizeof frame, &len)
              : wattle_node_announce(&node, frame, sizeof frame, &len, work, sizeof work));
    send(len);
}

/* For that long, and then to the end of a frame that is arriving. */
static void listen(uint32_t ms)
{
    wattle_slip_reader reader = {frame, sizeof frame, 0, 0};
    uint8_t *command = frame + WATTLE_NODE_COMMAND_OFFSET;

    for (uint32_t start = microseconds(); microseconds() - start < (reader.len != 0 ? 2000 : 1000) * ms;) {
        int byte = serial_read();
        size_t len = byte >= 0 ? wattle_slip_read(&reader, (uint8_t)byte) : 0, command_len;

        if (len != 0 &&
            wattle_node_open(&node, command, sizeof frame - WATTLE_NODE_REPLY_OVERHEAD_BYTES, &command_len,
                             frame, len) == WATTLE_OK &&
            command_len == strlen("renew") && memcmp(command, "renew", command_len) == 0) {
            check(wattle_node_renew(&node));
        }
    }
}

static void join(void)
{
    char code[WATTLE_NODE_CODE_BYTES];

    check(wattle_node_renew(&node));
    send_due();
    check(wattle_node_join_code(&node, code));
    print("code ");
    print(code);
    print("\r\n");
    for (listen(PIECE_MS); wattle_node_id(&node) == 0; listen(PIECE_MS)) {
        send_due();
    }
    print("joined\r\n");
}

static void report(uint32_t count)
{
    char reading[] = "count=0000";
    size_t len;

    for (char *digit = reading + strlen(reading); *--digit != '='; count /= 16) {
        *digit = "0123456789abcdef"[count % 16];
    }
    check(wattle_node_seal(&node, frame, sizeof frame, &len, (const uint8_t *)reading, strlen(reading)));
    send(len);
}

int main(void)
{
    serial_start();
    config.storage = wattle_board_storage();
    config.gateway = &gateway_key;
    config.entropy.fill = wattle_board_random;
    config.frame_bytes = sizeof frame;
    if (wattle_node_begin(&node, &config) != WATTLE_OK) {
        print("the store is damaged, or the program leaves no room for it\r\n");
        return 1;
    }
    if (wattle_node_id(&node) == 0) {
        join();
    }
    for (uint32_t count = 1;; count++) {
        report(count);
        listen(READING_MS / 2);
        send_due();
        listen(READING_MS / 2);
    }
}
