// Loads a thread thirty comments at a time by JSONP. Tall quotes are folded in the middle.
(() => {
  const LIMIT = 30;
  const box = document.querySelector(".tie-new");
  const api = `/api/v1/products/demo/threads/${box.dataset.doc}/comments`;
  let page = 1;
  let comments = {};
  let calls = 0;

  function jsonp(address, show) {
    const name = `jsonp_${Date.now()}${calls++}`;
    const script = document.createElement("script");
    window[name] = (reply) => {
      delete window[name];
      script.remove();
      show(reply);
    };
    script.src = `${address}&callback=${name}`;
    document.head.append(script);
  }

  const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;");

  function tie(id) {
    const { user, createTime, content, vote, against } = comments[id];
    return `<div class="tie-author"><span class="nickname">${escaped(user.nickname)}</span>
        <span class="from">[${user.location}网友]</span> <span class="tie-time">${createTime}</span></div>
      <p class="tie-cnt">${escaped(content)}</p>
      <div class="tie-operation" data-id="${id}"><span class="support">顶[${vote}]</span>
        <span class="digg">踩[${against}]</span> <span class="reply-btn">回复</span></div>`;
  }

  const nest = (ids, inner = "") => ids.reduce((html, id) => `<div class="floor">${html}${tie(id)}</div>`, inner);

  function trunk(chain) {
    const quoted = chain.split(",");
    const own = quoted.pop();
    const fold = `<div class="expand-flr" data-ids="${quoted.slice(2, -1)}">已经隐藏${quoted.length - 3}层盖楼 [点击展开]</div>`;
    const floors = quoted.length > 3 ? nest(quoted.slice(-1), nest(quoted.slice(0, 2)) + fold) : nest(quoted);
    return `<div class="trunk">${floors}${tie(own)}</div>`;
  }

  function turnTo(number) {
    jsonp(`${api}/newList?offset=${(number - 1) * LIMIT}&limit=${LIMIT}`, (reply) => {
      const pages = Math.ceil(reply.newListSize / LIMIT);
      const turn = (kind, label, on) => `<span class="${kind} ${on ? "z-enable" : "z-disable"}">${label}</span>`;
      page = number;
      comments = reply.comments;
      box.querySelector(".list-bdy").innerHTML = reply.commentIds.map(trunk).join("") || "暂无跟贴";
      box.querySelector(".m-page").innerHTML =
        pages > 1 ? `${turn("prev", "上一页", page > 1)} <em>${page}/${pages}</em> ${turn("next", "下一页", page < pages)}` : "";
    });
  }

  box.addEventListener("click", ({ target }) => {
    const action = `${api}/${target.parentNode.dataset.id}/action`;
    if (target.matches(".next.z-enable")) turnTo(page + 1);
    else if (target.matches(".prev.z-enable")) turnTo(page - 1);
    else if (target.matches(".expand-flr")) target.outerHTML = nest(target.dataset.ids.split(","));
    else if (target.matches(".support")) fetch(`${action}/upvote`, { method: "POST" });
    else if (target.matches(".digg")) fetch(`${action}/downvote`);
    else if (target.matches(".reply-btn")) fetch(`${action}/reply`, { method: "POST" });
  });
  turnTo(1);
})();
