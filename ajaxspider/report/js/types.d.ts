// What ajaxspider/report/contents.py writes.

interface PageRow { number: number; url: string; title: string; states: number; characters: number; cut_off: string }
interface StateView { index: number; url: string; text: string; characters: number; events: string[] }
interface EdgeView { source: number; target: number; action: string }
interface PageView { facts: string[]; states: StateView[]; edges: EdgeView[] }
interface Entry { subject: string; detail: string; page: number | null; count: number }
interface Group { title: string; next_step: string; count: number; entries: Entry[] }
interface RecordTable { type: string; count: number; columns: string[]; rows: string[][]; completeness: string; }

interface Overview {
  crawls: string[];
  sites: string[];
  answers: string[];
  footer: string;
  totals: Record<string, number>;
  origins: Record<"served" | "scripts" | "actions", number>;
  engines: Record<string, number>;
  endings: Record<string, number>;
  timeline: [time: number, pages: number, states: number][];
  problems: Group[];
  refusals: Group[];
  doubts: Group[];
  writes: Group[];
  records: RecordTable[];
  pages: PageRow[];
  pages_per_chunk: number;
}
