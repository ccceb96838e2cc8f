/* The Arduino class of release 0.1.0. This file compiles only while wattle.h keeps all of it.
 * Never change a line: a later release adds a folder of its own. */
#include <wattle.h>

typedef WattleLink<WATTLE_MLKEM768_STREAM_WORK> Link;
typedef bool (*FrameFunction)(const uint8_t *frame, size_t len);

WattleLink<WATTLE_MLKEM768_STREAM_WORK, 50> *default_frame_bytes = static_cast<Link *>(nullptr);
WattleLinkBase *base = static_cast<Link *>(nullptr);
FrameFunction *frame_function = static_cast<Link::FrameFunction *>(nullptr);

int (Link::*provision)(Stream &cable, uint32_t timeout_ms) = &WattleLinkBase::provision;
uint32_t (Link::*id)() const = &WattleLinkBase::id;
void (Link::*repeatEvery)(uint16_t readings) = &WattleLinkBase::repeatEvery;
void (Link::*onHeartbeat)(void (*heartbeat)()) = &WattleLinkBase::onHeartbeat;
void (Link::*useEntropy)(const wattle_rng &entropy) = &WattleLinkBase::useEntropy;
void (Link::*useStore)(const wattle_store &store) = &WattleLinkBase::useStore;
wattle_store (*eeprom)(size_t address, size_t len) = &WattleLinkBase::eeprom;
int (Link::*sendBytes)(const void *reading, size_t len) = &Link::send;
int (Link::*sendText)(const char *text) = &Link::send;
int (Link::*start)() = &Link::start;
int (Link::*repeat)() = &Link::repeat;

int construct(const wattle_link_gateway &gateway, Print &line, Stream &cable, FrameFunction send_frame)
{
    Link over_a_line(gateway, line);
    WattleLink<WATTLE_MLKEM768_STREAM_WORK, 32> smallest_frames(gateway, send_frame);
    WattleLink<WATTLE_MLKEM768_STREAM_WORK, 4096> largest_frames(gateway, send_frame);

    return over_a_line.provision(cable);
}
