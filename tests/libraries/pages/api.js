// What every page asks of its server. A write's address does not say what it does.
const get = (path, query = {}) => fetch(`/api/${path}?${new URLSearchParams(query)}`).then((reply) => reply.json());
const write = (method = "POST") => fetch("/api/x/7", { method });
const paragraphs = (words) => words.map((word) => `<p>${word}</p>`).join("");
