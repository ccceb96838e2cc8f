"""Remove each guard of the node and its journal in turn, and see the check that stands for it fail."""

import pytest
from node.programs import program, run

JOURNAL, RECORD = "storage/journal.c", "node/node_record.c"
NODE, ANNOUNCE, IDENTITY = "node/node.c", "node/node_announce.c", "node/node_identity.c"
EEPROM, FLASH = "eeprom", "small-pages"
CUTS = "power_cuts"

# What is lost: the file, its text, what replaces that, and the check and storage that must notice.
GUARDS = {
    # One reading is one frame, and RAM may be lost.
    "the frame's room": (
        NODE,
        "len + WATTLE_NODE_OVERHEAD_BYTES > frame_cap",
        "0",
        "readings_have_any_length",
        EEPROM,
    ),
    "the older of a pair": (
        RECORD,
        "ahead = RECORD_AHEAD;;",
        "ahead = 0;;",
        "only_frames_use_stages",
        EEPROM,
    ),
    "one write a wake": (
        RECORD,
        "if (!(record->flags & RECORD_AHEAD))",
        "if (1)",
        "a_wake_writes_little_and_evenly",
        EEPROM,
    ),
    "the last stage": (NODE, "if (wattle_node_exhausted(record))", "if (0)", "every_stage_opens", EEPROM),
    "the end of a reservation": (NODE, "node->counter[2] == 0 ||", "", "every_stage_opens", EEPROM),
    "silence kept in RAM": (
        NODE,
        "record->silence >= SILENCE_TO_ASK;",
        "1;",
        "an_awake_node_seldom_writes",
        EEPROM,
    ),
    "a stored acknowledgement": (
        NODE,
        "changed |= ~record->flags & RECORD_ACKNOWLEDGE;",
        "",
        "ram_may_be_lost_between_any_calls",
        EEPROM,
    ),
    "a stored poll": (NODE, " || node->state != state", "", "a_poll_stays_due_until_it_is_sent", EEPROM),
    "the checksum of RAM": (
        RECORD,
        "a += *byte++;",
        "a += left < 16 ? *byte : 0; byte++;",
        "kept_ram_resumes_without_a_write",
        EEPROM,
    ),
    "RAM against the store": (
        NODE,
        "    wattle_node_follow(node, record);\n",
        "",
        "kept_ram_must_agree_with_the_store",
        EEPROM,
    ),
    # No nonce twice, and no identity lost.
    "the check": (JOURNAL, "? stamp(&journal->slot)", "? 1", CUTS, EEPROM),
    "reading back": (JOURNAL, "? holds(journal, len, 0)", "? 1", "a_write_must_be_kept", EEPROM),
    "passing over": (
        JOURNAL,
        "/* Two generations for each",
        "break; /*",
        "worn_slots_are_passed_over",
        EEPROM,
    ),
    "generations for a slot passed": (
        JOURNAL,
        "count(journal->generation);\n        } else",
        "continue; } else",
        "a_torn_record_never_outranks_a_later_one",
        "rp2040",
    ),
    "the partner": (
        JOURNAL,
        "retire(journal, previous);",
        "retire(journal, NOWHERE);",
        "decay_loses_nothing",
        EEPROM,
    ),
    "a spoilt newest record": (JOURNAL, "if (journal->spoilt != 0)", "if (0)", "decay_loses_nothing", FLASH),
    "leaps over spoilt slots": (RECORD, "spoilt > 1 &&", "0 &&", "flash_leaps_over_spoilt_slots", FLASH),
    "reading a torn record twice": (
        JOURNAL,
        "while (!read_head(journal) || !read_record(journal));",
        "while ((read_head(journal) && read_record(journal)) & 0);",
        CUTS,
        EEPROM,
    ),
    "erasing what looks blank": (
        JOURNAL,
        "if ((next & (PAGE_BYTES(journal) - 1)) == 0)",
        "if (0)",
        CUTS,
        FLASH,
    ),
    "erasing the first page": (JOURNAL, "IS_FLASH(journal) && journal->empty", "0", CUTS, FLASH),
    "flash that erases to 00": (
        JOURNAL,
        "(uint8_t)(byte + 1) & 0xfe",
        "byte ^ 0xff",
        "only_frames_use_stages",
        "stm32l0",
    ),
    "starting a spoilt page again": (
        JOURNAL,
        "if ((*went_back)++)",
        "if (1)",
        "endless_cuts_do_not_jam_it",
        FLASH,
    ),
    "forgetting by new records": (IDENTITY, "if (result == WATTLE_ERR_STORE) {", "if (1) {", CUTS, FLASH),
    "a start of its own": (
        ANNOUNCE,
        "if (record->flags & RECORD_CLAIMED)",
        "if (0)",
        "coins_never_meet_a_second_key",
        EEPROM,
    ),
    # A captured store.
    "retiring on EEPROM": (
        JOURNAL,
        "overwrite(journal);",
        ";",
        "a_captured_store_opens_no_earlier_reading",
        EEPROM,
    ),
    "retiring the old page": (
        JOURNAL,
        "erase_page(journal, page);",
        ";",
        "a_captured_store_opens_no_earlier_reading",
        FLASH,
    ),
    "retiring the top key": (
        RECORD,
        "record->flags |= RECORD_PURGE;",
        "",
        "a_captured_store_opens_no_earlier_reading",
        EEPROM,
    ),
    "the key of a leap": (
        RECORD,
        "wattle_wipe(record->low, NODE_KEY_BYTES);",
        "",
        "a_captured_store_opens_no_earlier_reading",
        EEPROM,
    ),
    "erasing the coins": (
        JOURNAL,
        "journal->reach = SLOT_BYTES;\n    do",
        "do",
        "a_sessions_first_reading_leaves_no_root",
        EEPROM,
    ),
    "changing page": (
        RECORD,
        "if (record->flags & RECORD_PURGE)",
        "if (0)",
        "a_sessions_first_reading_leaves_no_root",
        FLASH,
    ),
    "purging to forget": (IDENTITY, "record->flags = RECORD_PURGE;", "", "forgetting_leaves_no_key", EEPROM),
    # Identities.
    "the identity's check": (
        IDENTITY,
        "!wattle_journal_stamp(record->low, identity, IDENTITY_CHECK)",
        "0",
        "a_bad_store_or_identity_changes_nothing",
        EEPROM,
    ),
    "one identity": (
        IDENTITY,
        "if (wattle_node_has_id(record))",
        "if (0)",
        "a_bad_store_or_identity_changes_nothing",
        EEPROM,
    ),
    "others' data": (
        JOURNAL,
        "if (!is_blank(journal, SLOT_BYTES)) {\n            return",
        "if (0) { return",
        "a_bad_store_or_identity_changes_nothing",
        EEPROM,
    ),
    "null callbacks": (JOURNAL, "journal->storage->read == NULL ||", "", "missing_parts_give_errors", EEPROM),
    "the code's root": (
        "node/node_join_code.c",
        "wattle_node_has_id(record) || !(record->flags & RECORD_ROOTED)",
        "0",
        "a_join_has_a_code",
        EEPROM,
    ),
    # Renewal and announcements.
    "the stored secret": (
        ANNOUNCE,
        "(mixed, record->top, mixed,",
        "(mixed, mixed, mixed,",
        "coins_need_the_store_and_the_entropy",
        EEPROM,
    ),
    "renewing twice": (
        ANNOUNCE,
        "record->flags & RECORD_ANNOUNCING ? WATTLE_OK",
        "0 ? WATTLE_OK",
        "the_old_session_serves_until_confirmed",
        EEPROM,
    ),
    "one public key": (
        ANNOUNCE,
        "if (!(record->flags & RECORD_ROOTED) ||",
        "if (1 || ",
        "coins_never_meet_a_second_key",
        EEPROM,
    ),
    "a row for each piece": (
        ANNOUNCE,
        "coder.x = (uint8_t)node->piece;",
        "coder.x = node->piece & 127;",
        "any_pieces_will_do",
        EEPROM,
    ),
    "stored piece numbers": (
        ANNOUNCE,
        "record->piece[1] = (uint8_t)next;",
        "",
        "reboots_waste_no_early_piece",
        EEPROM,
    ),
    "backing off": (ANNOUNCE, "if (node->wait == 0)", "if (1)", "unanswered_announcing_backs_off", EEPROM),
    "asking for a reply": (NODE, "type |= FRAME_ASK;", "", "an_unheard_node_renews", EEPROM),
    "the confirmation's tag": (
        NODE,
        "if (!opens(record, in, NULL)) {",
        "if (0) {",
        "a_forged_reply_changes_nothing",
        EEPROM,
    ),
    # Commands.
    "higher numbers only": (
        NODE,
        "if (wattle_journal_above(in->frame + REPLY_NUMBER, record->command))",
        "if (1)",
        "commands_come_in_order_and_once",
        EEPROM,
    ),
    "storing the number": (
        NODE,
        "return changed ? wattle_node_save(record)",
        "return 0 ? wattle_node_save(record)",
        "commands_come_in_order_and_once",
        EEPROM,
    ),
    "the last four frames": (
        NODE,
        " || !answers_recent_frame(node, in->frame)",
        "",
        "a_reply_answers_one_of_four_frames",
        EEPROM,
    ),
    "a blank node's zero key": (
        NODE,
        "!wattle_node_has_id(record) || !opens",
        "!opens",
        "a_forged_reply_changes_nothing",
        EEPROM,
    ),
    "the command's room": (
        NODE,
        "if (in->len > in->command_cap)",
        "if (0)",
        "a_short_buffer_keeps_the_command",
        EEPROM,
    ),
}


@pytest.mark.wide
@pytest.mark.parametrize("guard", GUARDS)
def test_a_check_fails_without_its_guard(guard):
    *change, check, geometry = GUARDS[guard]
    name, arguments = (CUTS, (geometry, 3, 1)) if check == CUTS else ("promises", (check, geometry))
    result = run(program(name, change=change), *arguments)
    assert "broken: " in result.stderr or result.returncode < 0
