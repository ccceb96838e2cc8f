"""Each of the gateway's guards has a test that fails without it."""

import subprocess
import sys

import pytest

import lab

# Runs a test with one change to a module's source.
CHANGED = """
import sys, importlib.machinery, pytest
path, old, new, test = sys.argv[1:]
loader = importlib.machinery.SourceFileLoader

def get_code(self, name, get_code=loader.get_code):
    if self.path != path:
        return get_code(self, name)
    return compile(self.get_source(name).replace(old, new), path, "exec")

loader.get_code = get_code
sys.exit(pytest.main(["-x", "-q", "-p", "no:cacheprovider", test]))
"""

VERIFIER, WINDOW, REPLIES = "_node/verifier.py", "_node/window.py", "_node/replies.py"

# By test: the file under python/wattle/link, some text that occurs once in it, and what to put there.
GUARDS = {
    "test_readings.py::test_every_frame_that_arrives_opens_by_itself_and_only_once": [
        (WINDOW, "if held == counter:", "if False:"),
        ("_node/accounts.py", "node.heard is None", "True"),
    ],
    "test_readings.py::test_the_window_holds_256_frames": [(WINDOW, "if place == WINDOW:", "if False:")],
    "test_readings.py::test_no_flipped_bit_or_junk_changes_anything_or_draws_a_reply": [
        ("_node/crypto.py", "None if _calls().open(", "text if _calls().open("),
        (VERIFIER, "if not crypto.is_authentic_piece(key, piece.whole):", "if False:"),
    ],
    "test_readings.py::test_ids_are_random_and_the_first_link_counts_around_them": [
        ("_node/registry.py", "SET seq = ? WHERE name = 'devices'", "SET seq = ? WHERE 0"),
        ("_node/registry.py", "secrets.randbelow(MAX_ID - lowest)", "_"),
    ],
    "test_readings.py::test_an_identity_that_is_used_twice_raises_an_alarm": [
        (WINDOW, "self._compare_with_firsts(frame) or ", ""),
    ],
    "test_readings.py::test_so_does_a_store_that_forgets_its_writes": [
        (WINDOW, "self.marks[place : place + 1] == frame.tag[:1]", "True"),
    ],
    "test_readings.py::test_a_radio_that_pads_is_named": [
        ("_frames.py", "if whole.endswith(", "if False and ("),
    ],
    "test_readings.py::test_loss_counts_frames_and_not_the_stages_that_an_awake_node_reserved": [
        (WINDOW, "if was_awake else", "if False else"),
    ],
    "test_node_commands.py::test_only_a_frame_that_is_new_and_the_latest_is_answered": [
        (VERIFIER, "frame.counter == node.window.highest", "True"),
    ],
    "test_node_commands.py::test_in_order_and_once_under_loss_lateness_reboots_replays_and_renewals": [
        ("_node/commands.py", "ORDER BY number LIMIT 1", "ORDER BY number DESC LIMIT 1"),
        ("_node/commands.py", "AND number = ? AND sent", "AND ? >= 0 AND sent"),
    ],
    "test_node_commands.py::test_a_restored_database_repeats_neither_a_nonce_nor_a_command": [
        (REPLIES, "os.urandom(_RANDOM_BYTES)", "bytes(_RANDOM_BYTES)"),
        ("_node/commands.py", "AND command < ?", "AND 0 > ?"),
        ("_node/commands.py", "AND number <= ? AND", "AND number = ? AND"),
    ],
    "test_node_commands.py::test_numbers_follow_the_clock_and_never_fall": [
        ("_node/commands.py", "max(previous + 1, int(now))", "previous + 1"),
    ],
    "test_node_commands.py::test_a_time_to_live_ends_in_expired_or_unconfirmed": [
        ("_node/commands.py", "{OPEN} AND expires <= :now", "0"),
    ],
    "test_announcements.py::test_a_node_that_is_revoked_meanwhile_gets_no_confirmation": [
        (REPLIES, " AND revoked IS NULL", ""),
    ],
    "test_announcements.py::test_any_k_pieces_do_across_reboots_and_gateways": [
        ("_node/pieces.py", "if piece.x in piece_xs(pieces, size):", "if False:"),
    ],
    "test_announcements.py::test_only_a_higher_piece_is_confirmed_again_and_only_until_the_session_is_used": [
        (VERIFIER, "session.opened or piece.number <= session.piece", "session.opened"),
        (VERIFIER, "session.opened or piece.number <= session.piece", "piece.number <= session.piece"),
    ],
    "test_announcements.py::test_a_recording_creates_nothing_and_resets_nothing": [
        (VERIFIER, "piece.start < newest.start or ", ""),
        (VERIFIER, "spent or self._collect_join(piece)", "self._collect_join(piece)"),
    ],
    "test_announcements.py::test_a_recorded_join_with_its_tags_spoilt_creates_nothing": [
        (VERIFIER, "INSERT OR IGNORE INTO joins", "INSERT OR REPLACE INTO joins"),
    ],
    "test_announcements.py::test_an_abandoned_renewal_does_not_disturb_the_next": [
        (VERIFIER, "any(address > piece.address for address, _ in collected)", "False"),
    ],
    "test_announcements.py::test_renewals_that_the_node_never_hears_confirmed_leave_it_its_session": [
        ("_node/sessions.py", "self.sessions[1:]", "self.sessions"),
    ],
    "test_announcements.py::test_no_reading_is_lost_to_a_renewal_and_the_old_session_lapses": [
        ("_node/sessions.py", "each.outlived < WINDOW", "each.outlived < 1"),
        ("_node/sessions.py", "each.outlived < WINDOW", "True"),
    ],
    "test_announcements.py::test_a_renewal_shuts_the_old_store_out": [
        ("_node/sessions.py", "min(older.end, stage)", "older.end"),
    ],
    "test_announcements.py::test_after_a_restore_from_before_its_renewal_a_node_finds_its_way_back": [
        (VERIFIER, "node.has_commands or frame.asks", "node.has_commands"),
    ],
    "test_announcements.py::test_a_key_that_the_gateway_lacks_is_named_and_costs_no_reading": [
        ("_node/pieces.py", "hmac.compare_digest(", "("),
    ],
    "test_announcements.py::test_a_join_waits_for_its_code": [
        (VERIFIER, "if not joins.are_permitted(self._sql, self._ledger.now):", "if False:"),
    ],
    "test_announcements.py::test_a_permit_admits_nodes_that_ask_in_its_time_and_no_recording": [
        (VERIFIER, "if piece.number <= secrets.sessions[0].piece:", "if False:"),
        ("_node/joins.py", "until > ?", "? > 0"),
    ],
    "test_announcements.py::test_junk_joins_fill_no_table_and_push_out_neither_a_real_one_nor_a_renewal": [
        (VERIFIER, "if self._joins_grew:", "if False:"),
        ("_node/joins.py", "ORDER BY progress, heard DESC, place DESC", "ORDER BY heard"),
    ],
    "test_secrets_at_rest.py::test_the_database_holds_no_key_and_opens_nothing_without_the_gateways": [
        ("_node/accounts.py", "rows.append((", "self._sql.execute(\n"
         "'UPDATE devices SET name = ?', (node.secrets.renewal_key,)); rows.append(("),
    ],
    "test_secrets_at_rest.py::test_revoking_takes_effect_at_once_and_erases_the_secrets": [
        ("_node/registry.py", "SET vault = NULL, secrets = NULL,", "SET vault = NULL,"),
        ("_database.py", "wal_checkpoint(TRUNCATE)", "user_version"),
    ],
    "test_migration.py::test_every_table_and_row_stays_and_its_devices_carry_on_beside_a_node": [
        ("_database.py", "MIGRATIONS[self._version(create) :]", "MIGRATIONS"),
    ],
}  # fmt: skip

every_guard = [(test, *change) for test, changes in GUARDS.items() for change in changes]


def source(name):
    return lab.ROOT / "python" / "wattle" / "link" / name


def test_each_guard_is_still_there():
    assert [(name, old) for _, name, old, _ in every_guard if source(name).read_text().count(old) != 1] == []


def run_changed(test, name, old, new):
    command = [sys.executable, "-c", CHANGED, source(name), old, new, f"tests/gateway/{test}"]
    return subprocess.run(command, cwd=lab.ROOT, capture_output=True, text=True)


@pytest.mark.slow
def test_a_change_that_removes_nothing_fails_nothing(package):
    test, name, old, _ = every_guard[0]
    assert run_changed(test, name, old, old).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(("test", "name", "old", "new"), every_guard, ids=range(len(every_guard)))
def test_without_the_guard_its_test_fails(package, test, name, old, new):
    done = run_changed(test, name, old, new)
    assert (done.returncode, "1 failed" in done.stdout) == (1, True), done.stdout
