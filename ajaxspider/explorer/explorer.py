"""Explores one page: a fast pass, an audit of what it found, and a patient pass if the audit has doubts."""

from dataclasses import replace

from ajaxspider.browser.tab import Tab
from ajaxspider.explorer.attempt import Attempt
from ajaxspider.explorer.audit.audit import Findings, audit
from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.job import PageJob
from ajaxspider.explorer.result import conclude, merge
from ajaxspider.page.exploration import Exploration
from ajaxspider.page.http import Exchange
from ajaxspider.site.tables import digest

__all__ = ["Explorer", "PageJob"]

LEAST_PATIENT_SECONDS = 20
TELLING_GAIN = 200  # characters of content, which show that patience was needed though no doubt went away
PATIENT_SLOWDOWN = 5  # times as long as the fast pass, on top of that


class Explorer:
    """Runs one PageJob in one tab."""

    def __init__(self, tab: Tab, job: PageJob) -> None:
        self.exchanges: list[Exchange] = []  # the page's requests, each with its reply and the action that caused it
        self._tab = tab
        self._job = job
        self._feeding = job.site.table("endpoints that feed text")
        self._vain = job.site.table("patient passes in vain")

    @property
    def reads(self) -> int:
        """How often the page asked for data or a frame."""
        return sum(exchange.is_read for exchange in self.exchanges)

    async def run(self, engine: str) -> Exploration:
        attempt = Attempt(self._tab, self._job, engine)
        await attempt.run()
        self.exchanges = attempt.gate.recording.exchanges
        exploration, ending = attempt.exploration(), attempt.ending()
        if attempt.evidence:
            findings = self._audit(attempt.evidence)
            if engine == "chromium" and self._deserves_patience(findings, exploration):
                findings = await self._try_patiently(exploration, attempt.evidence, findings)
            ending = replace(ending, doubts=findings.doubts, unshown=findings.unshown)
        return conclude(exploration, attempt.navigation.document, ending, self._job.guard.words)

    def _audit(self, evidence: Evidence) -> Findings:
        findings = audit(replace(evidence, has_fed=self._feeding.__contains__), self._job.guard.words)
        for endpoint in findings.feeding:
            self._feeding.set(endpoint, True)
        return findings

    def _deserves_patience(self, findings: Findings, fast: Exploration) -> bool:
        """Where patience has not helped with a kind of doubt on this site, it is tried ever more rarely."""
        if self._job.patient or self._tab.spoiled or fast.first_state or self._job.timeout - fast.seconds < 1:
            return False
        counts = [self._vain.add(digest(reason)) for reason in findings.reasons_to_retry]
        return any(count.bit_count() == 1 for count in counts)  # the first time, the second, the fourth, and so on

    async def _try_patiently(self, fast: Exploration, evidence: Evidence, findings: Findings) -> Findings:
        """Go through the page again, with its reads answered from memory, and add to ``fast`` what that gives."""
        seconds = min(self._job.timeout - fast.seconds, LEAST_PATIENT_SECONDS + PATIENT_SLOWDOWN * fast.seconds)
        job = replace(self._job, patient=True, timeout=seconds, progress=None)
        attempt = Attempt(self._tab, job, fast.engine)
        await attempt.run()
        if not (gained := merge(fast, attempt.exploration(), evidence.lines)):
            return findings
        after = self._audit(replace(attempt.evidence or evidence, lines=dict.fromkeys((*evidence.lines, *gained))))
        # A real pointer also brings up tooltips, and a second look new dates. Those are stored, but prove nothing.
        content = sum(map(len, self._job.site.repeats.content(gained)))
        fast.needed_patience = len(after.doubts) < len(findings.doubts) or content >= TELLING_GAIN
        for key in map(digest, findings.reasons_to_retry if fast.needed_patience else ()):
            self._vain.add(key, -self._vain.count(key))
        return after
