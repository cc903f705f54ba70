"""One browser tab with the agent in each of its frames, and every request paused for the gate."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ajaxspider.browser.agent import BINDING, agent_source, call, worker_source
from ajaxspider.browser.cdp import Connection, Params, ProtocolError
from ajaxspider.browser.context import Context
from ajaxspider.browser.nested_workers import watch_worker
from ajaxspider.errors import BrowserCrashed
from ajaxspider.page.http import PageRequest
from ajaxspider.politeness.urls import origin

if TYPE_CHECKING:
    from playwright.async_api import Page

AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


class ScriptError(Exception):
    """The agent threw, as it does where a page has wrecked the builtins."""


@dataclass(eq=False, slots=True)
class Frame:
    """One document of a frame."""

    id: str
    session: str
    context: int | None = None  # None for the main frame, whose default context is used
    origin: str | None = None  # as the browser knows it, since a script can say anything; None for the main frame


class Window:
    """Drawing is a quarter of what a page costs, so a tab's window stays minimised until a page needs frames.

    ``id`` is None for a window that is not ours to minimise. Its methods then change nothing.
    """

    def __init__(self, connection: Connection, id: int | None = None) -> None:
        self._connection = connection
        self._id = id
        self._is_drawn = self._is_needed = False

    def draw(self) -> None:
        self._is_needed = True
        self._set(drawn=True)

    def turn_page(self) -> None:
        """The next page is most likely of the same kind."""
        self._set(drawn=self._is_needed)
        self._is_needed = False

    def _set(self, drawn: bool) -> None:
        if drawn != self._is_drawn and self._id is not None:
            bounds = {"windowState": "normal" if drawn else "minimized"}
            self._connection.send("Browser.setWindowBounds", {"windowId": self._id, "bounds": bounds})
        self._is_drawn = drawn


class Tab:
    """Follows the frames and workers of whichever page it shows, and hands their requests to that page's gate."""

    def __init__(self, connection: Connection, context: Context, dispose: Callable[[], Awaitable[None]]) -> None:
        self.connection = connection
        self.context = context
        self.dispose = dispose
        self.window = Window(connection)
        self.main = Frame("", "")
        self.subframes: dict[str, Frame] = {}
        self.loading_frames: set[str] = set()  # subframes whose next document is on its way
        self.on_request: Callable[[Params, str], None] | None = None
        self.on_socket_call: Callable[[str, Frame], None] | None = None
        self.workers: set[str] = set()  # their sessions
        self.lazy_origins: set[str] = set()  # whose scripts call import(), and may now come from the browser's memory
        self.page: Page | None = None  # only in a tab that Playwright opened
        self.url = ""
        self.visits = 0
        self.crashed = False
        self.over_memory: Callable[[], bool] = bool  # whether the crash was the watchdog's doing
        self.spoiled = False  # it must not be used again
        self._parents: dict[str, str] = {}  # the session that holds each subframe's element
        self._outer_frames: dict[str, str] = {}  # the frame around each subframe
        self._worker_origins: dict[str, str] = {}  # by session
        self._main_context: int | None = None  # known once the tab has had a subframe
        self._has_pointer = False  # real input has left it on the page
        self._sessions: set[str] = set()
        self._watching: set[str] = set()

    async def attach(self, target: str) -> None:
        attached = await self.connection.call("Target.attachToTarget", {"targetId": target, "flatten": True})
        self.main = Frame(target, attached["sessionId"])
        await self._prepare(self.main.session)

    def call(self, method: str, params: Params | None = None) -> asyncio.Future[Params]:
        if self.crashed:
            raise BrowserCrashed("the page's renderer has died")
        return self.connection.call(method, params, self.main.session)

    def evaluate(self, frame: Frame, expression: str) -> asyncio.Future[Params]:
        """Pass the answer to ``value_of``."""
        if self.crashed:
            raise BrowserCrashed("the page's renderer has died")
        params: Params = {"expression": expression, "awaitPromise": True, "returnByValue": True, "silent": True}
        if frame.context is not None:
            params["contextId"] = frame.context
        return self.connection.call("Runtime.evaluate", params, frame.session)

    def bind(self, session: str) -> None:
        """Let scripts call Python. Only WebSockets need that, so a main frame gets it when it asks."""
        self.connection.send("Runtime.addBinding", {"name": BINDING}, session)

    def interrupt(self, frame: Frame) -> None:
        """End the script that is running, and keep the DOM."""
        self.spoiled = True
        self.connection.send("Runtime.terminateExecution", {}, frame.session)

    async def holder_of(self, frame: Frame) -> int | None:
        """The mirror's node for a subframe's element."""
        session = self._parents.get(frame.id, self.main.session)
        owner = await self.connection.call("DOM.getFrameOwner", {"frameId": frame.id}, session)
        element = await self.connection.call("DOM.resolveNode", {"backendNodeId": owner["backendNodeId"]}, session)
        question = {
            "objectId": element["object"]["objectId"],
            "functionDeclaration": "function () { return __ajaxspider.idOf(this) }",
            "returnByValue": True,
        }
        holder = value_of(await self.connection.call("Runtime.callFunctionOn", question, session))
        return holder if isinstance(holder, int) else None

    def asker_of(self, request: PageRequest, frame_id: str) -> str | None:
        """The origin that asks, or None for the main frame's. A script can hide these headers, but not choose them."""
        is_main, stated = frame_id == self.main.id, request.header("origin")
        if is_main and request.kind == "document":
            return None
        if stated == "null" and request.kind == "document":  # as any form sends it under a strict referrer policy
            stated = ""
        if stated or request.header("referer"):
            return _web_origin(stated or request.header("referer"))
        if request.kind == "document":  # of a frame that is still empty, so the frame around it asks
            frame_id = frame_id if frame_id in self.subframes else self._outer_frames.get(frame_id, "")
        frame = self.main if frame_id == self.main.id else self.subframes.get(frame_id)
        return frame.origin if frame else "null"

    async def point_at(self, x: float, y: float, click: bool) -> None:
        """Real input, which a page cannot tell from a reader's."""
        self._has_pointer = True
        await self.call("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y})
        for kind in ("mousePressed", "mouseReleased") if click else ():
            await self.call(
                "Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            )

    def remove_pointer(self) -> None:
        """Or the next document would show whatever comes up under it."""
        if self._has_pointer:
            outside = {"type": "mouseMoved", "x": -1, "y": -1}
            self.connection.send("Input.dispatchMouseEvent", outside, self.main.session)
        self._has_pointer = False

    async def scroll_at(self, x: float, y: float) -> None:
        """The real wheel, and then the down arrow."""
        await self.call("Input.dispatchMouseEvent", {"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 500})
        for kind in ("rawKeyDown", "keyUp"):
            key = {"key": "ArrowDown", "code": "ArrowDown", "windowsVirtualKeyCode": 40}
            await self.call("Input.dispatchKeyEvent", {"type": kind, **key})

    def retire_page(self) -> None:
        self.on_request = self.on_socket_call = None
        self._outer_frames.clear()
        self.loading_frames.clear()
        self.window.turn_page()
        for frame in () if self.crashed else (self.main, *self.subframes.values()):
            self.evaluate(frame, call("retire"))

    def detach(self, why: str = "the tab was closed") -> None:
        for session in self._sessions:
            self.connection.listeners.pop(session, None)
            self.connection.abandon(session, BrowserCrashed(why))

    def _prepare(self, session: str) -> asyncio.Future[Params]:
        self._sessions.add(session)
        self.connection.listeners[session] = self._on_event
        commands: list[tuple[str, Params]] = [
            ("Page.enable", {}),
            ("Target.setAutoAttach", AUTO_ATTACH),
            *self.context.emulation(),
            ("Fetch.enable", {"patterns": [{"urlPattern": "*"}]}),
        ]
        for method, params in commands:
            self.connection.send(method, params, session)
        script = {"source": self.context.script() + agent_source()}
        return self.connection.call("Page.addScriptToEvaluateOnNewDocument", script, session)

    def _watch_frames(self, session: str) -> None:
        """Runtime events cost time on every page, so they are asked for only once a frame shows up."""
        if session not in self._watching:
            self._watching.add(session)
            self.connection.send("Runtime.enable", {}, session)
            self.bind(session)

    def _on_event(self, event: str, params: Params, session: str) -> None:
        if event == "Fetch.requestPaused":
            if self.on_request:
                self.on_request(params, session)
            else:
                failure = {"requestId": params["requestId"], "errorReason": "Aborted"}
                self.connection.send("Fetch.failRequest", failure, session)
        elif event == "Runtime.bindingCalled" and params["name"] == BINDING and self.on_socket_call:
            self.on_socket_call(params["payload"], self._caller(session, params["executionContextId"]))
        elif event == "Page.frameAttached":
            self._parents[params["frameId"]] = session
            self._outer_frames[params["frameId"]] = params["parentFrameId"]
            self._watch_frames(session)
            self.window.draw()  # a lazy frame loads once it is seen
        elif event == "Page.frameStartedLoading" and params["frameId"] != self.main.id:
            self.loading_frames.add(params["frameId"])
        elif event in ("Page.frameStoppedLoading", "Page.frameDetached") and params.get("reason") != "swap":
            self.loading_frames.discard(params["frameId"])  # a swapped frame goes on loading in another process
        elif event == "Runtime.executionContextCreated":
            about = params["context"].get("auxData") or {}
            number, place = params["context"]["id"], _web_origin(params["context"].get("origin", ""))
            if about.get("isDefault") and about["frameId"] != self.main.id:
                self.subframes[about["frameId"]] = Frame(about["frameId"], session, number, place)
            elif about.get("isDefault"):
                self._main_context = number
        elif event == "Runtime.executionContextDestroyed":
            self._drop_frames(session, params["executionContextId"])
        elif event == "Runtime.executionContextsCleared":
            self._drop_frames(session)
        elif event == "Page.javascriptDialogOpening":
            self.connection.send("Page.handleJavaScriptDialog", {"accept": params["type"] == "beforeunload"}, session)
        elif event == "Target.attachedToTarget":
            self._adopt(params["sessionId"], params["targetInfo"], session)
        elif event == "Target.detachedFromTarget":
            self._lose(params["sessionId"])
        elif event in ("Inspector.targetCrashed", "Inspector.detached"):
            self._lose(session)

    def _caller(self, session: str, context: int) -> Frame:
        if session == self.main.session and self._main_context in (None, context):
            return Frame("", session, context)
        known = (it.origin for it in self.subframes.values() if (it.session, it.context) == (session, context))
        return Frame("", session, context, next(known, self._worker_origins.get(session, "null")))

    def _adopt(self, session: str, target: Params, parent: str) -> None:
        if session == self.main.session:
            return
        if target["type"] == "iframe":  # from another site, so in a process of its own
            self._parents[target["targetId"]] = parent
            self._prepare(session)
            self._watch_frames(session)
        elif target["type"] == "worker":
            self._sessions.add(session)
            self.workers.add(session)
            self._worker_origins[session] = _web_origin(target["url"].removeprefix("blob:"))
            self.connection.listeners[session] = self._on_event
            self.bind(session)
            self.connection.send("Target.setAutoAttach", AUTO_ATTACH, session)  # for its own workers
            watch_worker(self, target["targetId"])
            self.connection.send("Runtime.evaluate", {"expression": worker_source(), "silent": True}, session)
        self.connection.send("Runtime.runIfWaitingForDebugger", {}, session)

    def _lose(self, session: str) -> None:
        if session == self.main.session:
            self.crashed = self.spoiled = True
            self.detach("the page's renderer has died")
        elif session in self._sessions:
            self._sessions.discard(session)
            self.workers.discard(session)
            self._worker_origins.pop(session, None)
            self._drop_frames(session)
            self.connection.listeners.pop(session, None)
            self.connection.abandon(session, ProtocolError("the frame has gone"))

    def _drop_frames(self, session: str, context: int | None = None) -> None:
        for frame in list(self.subframes.values()):
            if frame.session == session and context in (None, frame.context):
                del self.subframes[frame.id]


def _web_origin(url: str) -> str:
    return origin(url) if url.startswith(("http://", "https://")) else "null"


def value_of(answer: Params) -> Any:
    if details := answer.get("exceptionDetails"):
        raise ScriptError((details.get("exception") or {}).get("description") or details.get("text"))
    return answer["result"].get("value")
