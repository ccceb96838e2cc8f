/* The states of the node link, for spin: joining, renewal and commands, as docs/how-it-works/protocol.md describes them.
 *
 * Cryptography is perfect, and a store or a commit is atomic: the power-cut tests show the first of those for
 * the journal. The air keeps every frame for ever, and delivers any of them any number of times or never,
 * which is loss, repetition and replay. Either side may reboot between storing and sending. Once, the database
 * is restored from an earlier backup. From every state, a few exchanges without loss must heal the link.
 *
 * -DJOINS=1 starts from a blank node. -DFAULT_x plants a fault that the search must find. */

#ifndef STAGES
#define STAGES 2   /* frames, one to a stage */
#endif
#ifndef SESSIONS
#define SESSIONS 3 /* the first, and announcements after it */
#endif
#ifndef COMMANDS
#define COMMANDS 2
#endif
#ifndef JOINS
#define JOINS 0
#endif
#define PIECES 2   /* of an announcement, counted from the one that completes it */

#define BIT(n)      (1 << (n))
#define HAS(set, n) (((set) >> (n)) & 1)

/* The node's store. Sessions and frames are numbered from 1 in the order of their making. */
byte stage = 1, session, pending, piece, command;
bit claimed;

/* What has been on the air. */
byte frames, frame_stage[STAGES + 2], frame_session[STAGES + 2], frame_ack[STAGES + 2];
byte replies[STAGES + 2];                     /* the commands sent in answer to each frame */
byte sessions, start[SESSIONS + 2], parent[SESSIONS + 2], pieces[SESSIONS + 2];
byte confirmations;

typedef database {
    byte kept;      /* the sessions that it can open */
    byte known;     /* those that it has ever taken */
    byte in_use;    /* the newest in which a frame has opened */
    byte top_start;
    byte heard;     /* frames */
    byte highest[SESSIONS + 2];
    byte waiting;   /* the outstanding command */
    byte last_number;
    bit revoked
};
database db, backup;
byte restore; /* 1: there is a backup; 2: it has been restored */

/* For the assertions alone. */
byte clock, number[COMMANDS + 1], accepted, handed, last_stage;
hidden byte i;

inline copy(to, from) {
    to.kept = from.kept; to.known = from.known; to.in_use = from.in_use; to.top_start = from.top_start;
    to.heard = from.heard; to.waiting = from.waiting; to.last_number = from.last_number;
    to.revoked = from.revoked;
    for (i : 0 .. SESSIONS + 1) { to.highest[i] = from.highest[i] }
}

/* The node. */

inline send_frame(acknowledged) {
    assert(stage > last_stage); /* no nonce twice */
    last_stage = stage;
    frames++;
    frame_stage[frames] = stage; frame_session[frames] = session; frame_ack[frames] = acknowledged;
    stage++;
    claimed = 0
}

/* Also after a change of the firmware's key, which drops the pending announcement. */
inline start_announcement() {
#ifndef FAULT_START_IS_NOT_CLAIMED
    stage = stage + claimed;
#endif
    sessions++;
    for (i : 1 .. sessions - 1) { assert(session == 0 || parent[i] == 0 || start[i] != stage) } /* nor a piece's */
    start[sessions] = (session == 0 -> 0 : stage);
    parent[sessions] = session;
    pending = sessions; piece = 0; claimed = 1
}

inline take_confirmation(s) {
    if
#ifdef FAULT_ANY_CONFIRMATION_WILL_DO
    :: pending != 0 ->
#else
    :: pending == s ->
#endif
        session = pending; pending = 0; piece = 0; claimed = (parent[session] != 0)
#ifdef FAULT_RENEWAL_FORGETS_THE_COMMAND
        ; command = 0
#endif
    :: else
    fi
}

inline take_reply(f, c) {
    if
    :: frame_session[f] == session && number[c] > command ->
        assert(c > handed); /* in order, and at most once */
        accepted = accepted | BIT(c);
        if
        :: command = number[c]; handed = c
        :: command = number[c] /* a reboot before it is handed over */
#ifdef FAULT_COMMAND_IS_HANDED_BEFORE_STORED
        :: handed = c
#endif
        fi
    :: else
    fi
}

/* The gateway. What it does not commit is lost in a reboot, and what it does not send is lost on the air. */

inline hear_frame(f) {
    if
    :: HAS(db.kept, frame_session[f]) && !HAS(db.heard, f) ->
        db.heard = db.heard | BIT(f);
        if
        :: frame_session[f] > db.in_use -> /* keep it, the one before, and those announced since */
            db.kept = (db.kept & ~(BIT(frame_session[f]) - 1)) | (db.kept & BIT(db.in_use));
            db.in_use = frame_session[f]
        :: else
        fi;
        if
        :: db.waiting != 0 && frame_ack[f] == number[db.waiting] ->
            assert(HAS(accepted, db.waiting)); /* done */
            db.waiting = 0
        :: db.waiting != 0 && frame_ack[f] > number[db.waiting] -> db.waiting = 0 /* unconfirmed */
        :: db.waiting != 0 && frame_ack[f] < number[db.waiting] && frame_session[f] == db.in_use ->
            replies[f] = replies[f] | BIT(db.waiting)
        :: else
        fi
    :: else
    fi
}

#ifdef FAULT_PSK_FOLLOWS_THE_SESSION
#define HAS_PSK(s) HAS(db.known, parent[s])
#else
#define HAS_PSK(s) (db.known != 0 && !db.revoked)
#endif

#ifdef FAULT_START_NEED_NOT_RISE
#define IS_NEW_RENEWAL(s) (HAS_PSK(s) && !HAS(db.kept, s))
#else
#define IS_NEW_RENEWAL(s) (HAS_PSK(s) && start[s] > db.top_start)
#endif

#ifdef FAULT_JOINS_ARE_FORGOTTEN
#define IS_NEW_JOIN(s) !HAS(db.kept, s)
#else
#define IS_NEW_JOIN(s) !HAS(db.known, s)
#endif

inline hear_piece(s, n) {
    if
    :: (parent[s] == 0 -> IS_NEW_JOIN(s) : IS_NEW_RENEWAL(s)) ->
        assert(!HAS(db.known, s) && s > db.in_use); /* a replay creates nothing and resets nothing */
#ifdef FAULT_ONLY_THE_LATEST_IS_KEPT
        db.kept = db.kept & BIT(db.in_use);
#endif
        db.kept = db.kept | BIT(s); db.known = db.known | BIT(s); db.top_start = start[s]
    :: else
    fi;
    if
    :: HAS(db.kept, s) && s > db.in_use && n > db.highest[s] ->
#ifdef FAULT_CONFIRMATION_GOES_ONCE
        db.highest[s] = 255;
#else
        db.highest[s] = n;
#endif
        confirmations = confirmations | BIT(s);
        answered = 1
#ifdef FAULT_CONFIRMATION_PRECEDES_COMMIT
        ; if :: db.kept = db.kept & ~BIT(s) :: skip fi
#endif
    :: else
    fi
}

inline pick(variable, last) {
    variable = 1;
    do :: variable < last -> variable++ :: break od
}

active proctype link()
{
    byte a, b;
    bit answered;

#if !JOINS
    sessions = 1; session = 1; db.kept = BIT(1); db.known = BIT(1);
#endif
    do
    :: atomic { session != 0 && frames < STAGES -> if :: send_frame(0) :: command != 0 -> send_frame(command) fi }
    :: atomic { sessions < SESSIONS && (session != 0 || pending == 0) -> start_announcement() }
    :: atomic { pending != 0 && piece < PIECES -> piece++; pieces[pending] = piece }
    :: atomic { confirmations != 0 -> pick(a, sessions);
                if :: HAS(confirmations, a) -> take_confirmation(a) :: else fi; a = 0 }
    :: atomic { frames != 0 -> pick(a, frames); pick(b, COMMANDS);
                if :: HAS(replies[a], b) -> take_reply(a, b) :: else fi; a = 0; b = 0 }

    :: atomic { frames != 0 -> pick(a, frames); hear_frame(a); a = 0 }
    :: atomic { sessions != 0 -> pick(a, sessions);
                if :: pieces[a] != 0 -> pick(b, pieces[a]); hear_piece(a, b) :: else fi;
                a = 0; b = 0; answered = 0 }
    :: atomic { db.waiting == 0 && db.kept != 0 && clock < COMMANDS -> clock++;
#ifdef FAULT_NUMBERS_IGNORE_THE_CLOCK
                db.last_number++;
#else
                db.last_number = (db.last_number + 1 > clock -> db.last_number + 1 : clock);
#endif
                number[clock] = db.last_number; db.waiting = clock }
#if JOINS
    :: atomic { db.kept != 0 -> db.kept = 0; db.revoked = 1 }
#endif
    :: atomic { restore == 0 && db.known != 0 -> copy(backup, db); restore = 1 } /* one that knows the node */
    :: d_step { restore == 1 -> copy(db, backup); restore = 2 }

    /* Without a restore, whatever the node sends now would open. */
    :: d_step { restore != 2 && session != 0 && !db.revoked -> assert(HAS(db.kept, session)) }

    /* Healing. An unanswered node renews, and then its reading arrives. */
    :: atomic { !db.revoked ->
                if :: pending == 0 && !HAS(db.kept, session) -> start_announcement() :: else fi;
                if
                :: pending != 0 -> a = pending; hear_piece(a, PIECES + 1); assert(answered); take_confirmation(a)
                :: else
                fi;
                send_frame(0);
                hear_frame(frames);
                assert(HAS(db.heard, frames));
                assert(db.waiting == 0 || HAS(replies[frames], db.waiting));
                break }
    :: db.revoked -> break
    od
}
