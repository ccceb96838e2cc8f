"""What each address shows. A request reads through a connection of its own, which cannot write."""

import contextlib
import mimetypes
import time
from collections.abc import Container, Iterator
from typing import NamedTuple

import flask
from werkzeug.exceptions import HTTPException

from ... import Error
from .. import _history, _standing
from .._fleet import Fleet, database_of
from .._frames import MAX_ID
from .._lines import Entry
from .._node import commands
from .._service.hub import Hub
from .._settings import DECODERS
from .._values import Decoded, Decoders, spec_words
from . import charts, metrics, words

_ROWS = 50  # devices to a page
_LAST_PAGE = 9999
_MOST_COUNTED = 9999  # of a group: counting more would make the first view as slow as the fleet is large
_LISTED = 20  # joins, readings or commands
_LATEST_POINTS = 300
_MOST_POINTS = 1500  # a day of one reading a minute is drawn whole
_SPANS = {"day": 1, "week": 7, "month": 31, "year": 366}

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# Windows' registry often has other types for these, which a browser then refuses.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

views = flask.Blueprint("views", __name__)


class _Shown(NamedTuple):
    entry: Entry
    decoded: Decoded | None


def make_app(hub: Hub, own_names: Container[str]) -> flask.Flask:
    for suffix, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = flask.Flask(__name__)
    app.config["HUB"] = hub
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(words.FILTERS)
    app.register_blueprint(views)
    told: set[str] = set()

    @app.before_request
    def refuse_foreign_host() -> flask.Response | None:
        if flask.request.headers.get("Host", "") in own_names:
            return None
        text = "This gateway does not answer to that name. If it should, start it with --http-name NAME.\n"
        return flask.Response(text, 403, mimetype="text/plain")

    @app.context_processor
    def relative_root() -> dict[str, str]:
        """Links are relative, so that a proxy may put the page under any path."""
        return {"root": "../" * (flask.request.path.count("/") - 1) or "./"}

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> tuple[str, int]:
        if isinstance(error, HTTPException):
            status, text = error.code or 500, "There is no such page." if error.code == 404 else error.name
        else:
            status, text = 503, "The database cannot be read. The gateway's log says why."
            cause = str(error) if isinstance(error, Error) else type(error).__name__
            if cause not in told:
                told.add(cause)
                hub.warn(f"the page could not be shown: {cause}")
        return flask.render_template("error.html", text=text), status

    return app


def _hub() -> Hub:
    hub: Hub = flask.current_app.config["HUB"]
    return hub


@contextlib.contextmanager
def _reading() -> Iterator[Fleet]:
    with _hub().open_fleet() as fleet:
        database_of(fleet).rows("PRAGMA query_only = ON")
        yield fleet


@views.get("/")
def overview() -> str:
    arguments, now = flask.request.args, time.time()
    group, text = arguments.get("show", ""), arguments.get("q", "").strip()
    page = arguments.get("page", 1, type=int)
    if group not in ("", "revoked", *_standing.GROUPS) or not 1 <= page <= _LAST_PAGE:
        flask.abort(404)
    with _reading() as fleet:
        database, most = database_of(fleet), page * _ROWS + 1
        if text:
            ids = _standing.search(database, text, most)
        elif group:
            ids = _standing.members(database, group, now, most)
        else:
            ids = _standing.by_attention(database, now, most)
        devices = [
            d for each in ids[(page - 1) * _ROWS :][:_ROWS] if (d := _standing.standing_of(database, each))
        ]
        if len(ids) <= _ROWS:  # then they can keep their places from one refresh to the next
            order = (*_standing.GROUPS, "revoked")
            devices.sort(key=lambda d: (order.index(d.state(now)), (d.name or "").casefold(), d.id))
        decoders = Decoders(database)
        entries = (entry for device in devices for entry in _history.latest(database, device.id, 1))
        joins = [join for join in fleet.joins() if join.pieces != 1]  # noise makes lone pieces
        return flask.render_template(
            "fleet.html",
            now=now,
            group=group,
            query=text,
            page=page,
            has_more=len(ids) == most,
            devices=devices,
            latest={entry.device: _Shown(entry, decoders.decode(entry)) for entry in entries},
            counts={
                each: _standing.count(database, each, now, _MOST_COUNTED + 1) for each in _standing.GROUPS
            },
            most_counted=_MOST_COUNTED,
            joins=joins[:_LISTED],
            more_joins=len(joins[_LISTED:]),
            permit=database.value("SELECT max(until) FROM permit WHERE until > ?", now),
            refusals=fleet.refusals(),
            disconnected=[part for part, is_up in dict(_hub().connected).items() if not is_up],
        )


@views.get(f"/device/<int(max={MAX_ID}):device>")
def device(device: int) -> str:
    span, now = flask.request.args.get("span", ""), time.time()
    with _reading() as fleet:
        database = database_of(fleet)
        standing = _standing.standing_of(database, device)
        if standing is None or span not in ("", *_SPANS):
            flask.abort(404)
        decoders, newest = Decoders(database), _history.latest(database, device, _LATEST_POINTS)
        entries, is_whole = newest[::-1], True
        if span:
            entries, is_whole = _history.sample(database, device, now - _SPANS[span] * 86400, _MOST_POINTS)
        spec = DECODERS.of(database, device)
        query = f"""SELECT {commands.STATE.replace(":now", "?")}, queued, data
            FROM commands WHERE device = ? ORDER BY number DESC LIMIT ?"""
        return flask.render_template(
            "device.html",
            now=now,
            device=standing,
            node=fleet.node(device) if standing.is_node else None,
            first_link=None if standing.is_node else next(fleet.health(device - 1)),
            decoder=spec and " ".join(spec_words(spec)),
            span=span,
            spans=_SPANS,
            charts=charts.draw([(entry, decoders.decode(entry)) for entry in entries]),
            width=charts.WIDTH,
            height=charts.HEIGHT,
            points=len(entries),
            is_whole=is_whole,
            readings=[_Shown(entry, decoders.decode(entry)) for entry in newest[:_LISTED]],
            commands=database.rows(query, now, now, device, _LISTED),
        )


@views.get("/metrics")
def prometheus() -> flask.Response:
    with _reading() as fleet:
        return flask.Response(metrics.render(fleet, _hub().connected), content_type=metrics.CONTENT_TYPE)
