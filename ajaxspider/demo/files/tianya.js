// Loads a post's comments a page at a time, and their replies on demand.
(() => {
  const box = document.querySelector(".articlecomments");
  const post = box.dataset.post;

  function load(address, show) {
    const request = new XMLHttpRequest();
    request.open("GET", `/blogger/${address}`);
    request.onload = () => show(JSON.parse(request.responseText));
    request.send();
  }

  const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;");
  const link = (kind, label, extra = "") => `<a class="${kind}" href="javascript:void(0)" ${extra}>${label}</a>`;

  function cell(comment) {
    const rest = comment.folded ? `<span class="rest" hidden>${escaped(comment.folded)}</span>` : "";
    return `<div class="articlecomments-cell" data-id="${comment.id}">
      <div class="comment-head"><span class="comment-author">${escaped(comment.author)}</span>
        <span class="comment-date gray6">${comment.date}</span></div>
      <p class="comment-text">${escaped(comment.text)}${rest}</p>
      <div class="comment-tools">${rest && link("unfold", "展开全文")} ${link("vote", "顶")} ${link("reply", "回复")}
        ${comment.replies > 0 ? link("show-replies", `查看${comment.replies}条回复`) : ""}</div>
      <div class="replies"></div></div>`;
  }

  function pager(page, pages) {
    const turn = (label, to) => link("turn", label, `data-page="${to}"`);
    const parts = page > 1 ? [turn("上一页", page - 1)] : [];
    for (let n = Math.max(1, page - 1); n <= Math.min(pages, page + 1); n++) {
      parts.push(n === page ? `<b>${n}</b>` : turn(n, n));
    }
    if (page < pages) parts.push(turn("下一页", page + 1));
    return pages > 1 ? parts.join(" ") : "";
  }

  function turnTo(page) {
    load(`comment_list.asp?PostID=${post}&page=${page}`, (reply) => {
      box.querySelector(".articlecomments-list").innerHTML = reply.comments.map(cell).join("") || "还没有评论";
      box.querySelector(".pages").innerHTML = pager(reply.page, reply.pages);
    });
  }

  const actions = {
    turn: (control) => turnTo(control.dataset.page),
    vote: (control, row) => load(`vote.asp?id=${row ? row.dataset.id : post}`, () => (control.textContent = "已顶")),
    follow: (control) => load(`follow.asp?BlogID=${control.dataset.blog}`, () => (control.textContent = "已关注")),
    reply: () => document.querySelector(".comment-form textarea").focus(),
    unfold(control, row) {
      row.querySelector(".rest").hidden = false;
      control.remove();
    },
    "show-replies"(control, row) {
      load(`reply_list.asp?PostID=${post}&CommentID=${row.dataset.id}`, (replies) => {
        row.querySelector(".replies").innerHTML = replies.map(cell).join("");
        control.remove();
      });
    },
  };

  document.addEventListener("click", ({ target }) => {
    actions[target.className]?.(target, target.closest(".articlecomments-cell"));
  });
  turnTo(1);
})();
