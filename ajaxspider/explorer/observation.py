"""What one action did to the page. Each part comes from the one class that can see it."""

from dataclasses import dataclass

from ajaxspider.page.dom import Place


@dataclass(frozen=True, slots=True)
class DomChange:
    """What the page's script reported. It comes from LivePage."""

    changed: bool = False  # the action touched the DOM at all
    moved: bool = False  # a box scrolled, and may have further to go
    missing: bool = False  # the control was not there
    hung: bool = False  # a script ran without end, and was stopped
    destinations: tuple[str, ...] = ()  # navigations and popups, all stopped
    found_page: bool = False  # one of the destinations is new
    strayed: bool = False  # the browser now shows another page, so this one has to be loaded again


@dataclass(frozen=True, slots=True)
class Traffic:
    """What the page asked the site for. It comes from the gate's Recording."""

    requests: tuple[str, ...] = ()  # for data and frames, each as a line that tells it from the others
    refused: bool = False  # a request to the page's own host was not sent
    stalled: bool = False  # an answer was cut off because it did not end
    acknowledged: bool = False  # the data that came was no more than "ok"


@dataclass(frozen=True, slots=True)
class TextChange:
    """What became of the page's text and links. It comes from the StateBuilder."""

    characters: int = 0  # of new text
    sample: str = ""
    digest: int = 0  # of the new text
    links: int = 0  # new ones in the DOM
    shown: int = 0  # lines that appeared, new or not
    lost: int = 0  # lines that went; counted up to a few
    spots: frozenset[Place] = frozenset()  # where lines appeared
    returned_to: int | None = None  # the state whose text it showed again
    counted: bool = False  # a figure went up or down by one
    lines: tuple[str, ...] = ()  # the new text
    captions: int = 0  # how many of those lines only name a field to fill in

    def then(self, later: "TextChange") -> "TextChange":
        """The sum of two changes in a row."""
        return TextChange(
            self.characters + later.characters,
            self.sample or later.sample,
            self.digest ^ later.digest,
            self.links + later.links,
            self.shown + later.shown,
            self.lost + later.lost,
            self.spots | later.spots,
            self.returned_to if later.returned_to is None else later.returned_to,
            self.counted or later.counted,
            self.lines + later.lines,
            self.captions + later.captions,
        )


@dataclass(frozen=True, slots=True)
class Observation:
    dom: DomChange = DomChange()
    network: Traffic = Traffic()
    text: TextChange = TextChange()
    seconds: float = 0.0

    @property
    def yielded(self) -> bool:
        return bool(self.text.characters or self.text.links)

    @property
    def replaced(self) -> bool:
        return bool(self.text.lost and self.text.shown)

    @property
    def silent(self) -> bool:
        """Nothing happened at all."""
        dom, network = self.dom, self.network
        return not (
            dom.changed or dom.destinations or dom.hung or network.requests or network.refused or self.text.shown
        )
