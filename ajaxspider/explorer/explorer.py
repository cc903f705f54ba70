"""Explores one page: a fast pass, an audit of what it found, and a patient pass if the audit has doubts."""

from dataclasses import replace

from msgspec import structs

from ajaxspider.browser.tab import Tab
from ajaxspider.explorer.attempt import Attempt
from ajaxspider.explorer.audit.audit import Findings, audit
from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.job import PageJob
from ajaxspider.explorer.result import conclude, merge
from ajaxspider.page.exploration import Exploration
from ajaxspider.page.http import Exchange
from ajaxspider.site import thresholds
from ajaxspider.site.backoff import Backoff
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
        self._feeding = job.site.feeding_endpoints
        self._backoff = Backoff(job.site.patient_passes)

    async def run(self, engine: str) -> Exploration:
        attempt = Attempt(self._tab, self._job, engine)
        await attempt.run()
        self.exchanges = attempt.gate.recording.exchanges
        exploration, ending = attempt.exploration(), attempt.ending()
        if attempt.evidence:
            findings = self._audit(attempt.evidence)
            if engine == "chromium" and self._deserves_patience(findings, exploration):
                exploration, findings = await self._try_patiently(exploration, attempt.evidence, findings)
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
        reasons = map(digest, findings.reasons_to_retry)
        return sum(not self._backoff.skips(reason, thresholds.EXPECTED_TRIES) for reason in reasons) > 0

    async def _try_patiently(
        self, fast: Exploration, evidence: Evidence, findings: Findings
    ) -> tuple[Exploration, Findings]:
        """Go through the page again, with its reads answered from memory, and add to ``fast`` what that gives."""
        seconds = min(self._job.timeout - fast.seconds, LEAST_PATIENT_SECONDS + PATIENT_SLOWDOWN * fast.seconds)
        job = replace(self._job, patient=True, timeout=seconds, progress=None, renews_time=False)
        attempt = Attempt(self._tab, job, fast.engine)
        await attempt.run()
        merged, gained = merge(fast, attempt.exploration(), evidence.lines)
        lines = dict.fromkeys((*evidence.lines, *gained))
        after = self._audit(replace(attempt.evidence or evidence, lines=lines)) if gained else findings
        # A real pointer also brings up tooltips, and a second look new dates. Those are stored, but prove nothing.
        content = sum(map(len, self._job.site.seen.content(gained)))
        has_helped = len(after.doubts) < len(findings.doubts) or content >= TELLING_GAIN
        for reason in map(digest, findings.reasons_to_retry):
            if has_helped:
                self._backoff.gain(reason)
            else:
                self._backoff.miss(reason)
        return structs.replace(merged, needed_patience=has_helped), after
