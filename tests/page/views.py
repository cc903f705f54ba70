"""Markup, with the text and the hidden text that it must give, whether it is served or rendered."""

LONG = "This answer is much longer than any message about an error or about the stock would be. " * 2 + "It ends here."
NOTICES = "<style>.notice{display:none} .notice.on{display:block}</style>"
TIP = "<style>.word span{visibility:hidden} .word:hover span{visibility:visible}</style>"

CASES = [
    # What no reader can bring up.
    (f"{NOTICES}<h1>Tea</h1><p class='notice on'>In stock<p class=notice>Sold out", "Tea\nIn stock", "Sold out"),
    (
        "<table><tr><td><span style='display:none'>Woods, Tiger</span><a href=/w>Tiger Woods</a><td hidden>7<td>1",
        "Tiger Woods | 1",
        "Woods, Tiger\n7",
    ),
    ("<style>.j{font-size:0}</style><p>It <font class=j>x7 q</font>works", "It works", "x7 q"),
    ("<p>Rank <span style='visibility:hidden'>00</span>7", "Rank 7", "00"),
    ("<p>Price<span style='position:absolute;left:-9999px'>noise</span> list", "Price list", "noise"),
    ("<p>Next<b style='position:absolute;clip:rect(0,0,0,0)'> page</b>", "Next", "page"),
    ('<p>Map<div hidden>{"points": [' + "1, " * 80 + "1]}</div>", "Map", '{"points": [' + "1, " * 80 + "1]}"),
    # What a reader can.
    ("<details><summary>Terms</summary><p>None</details>", "Terms\nNone", ""),
    ("<p><a href=#more>Open</a><div><div><p id=more hidden>Named</div></div>", "Open\nNamed", ""),
    ("<div role=tabpanel>One</div><div role=tabpanel hidden>Two</div>", "One\nTwo", ""),
    ("<dl><dt>Why?<dd style='display:none'>Because</dl>", "Why?\nBecause", ""),
    (f"<div><p>Why?</p><p hidden>{LONG}</p><button>?</button></div>", f"Why?\n{LONG}\n?", ""),
    (f"<div><p>Why?</p><p hidden>&lt;3 {LONG}</p><button>?</button></div>", f"Why?\n<3 {LONG}\n?", ""),
    ("<p>It began<span class=read-more hidden> and went on</span>.", "It began and went on.", ""),
    (f"{TIP}<p>A <span class=word>ream<span>500 sheets</span></span> costs 4", "A ream costs 4\n500 sheets", ""),
    ("<table><tr><td>Net<span role=tooltip hidden>No tax</span><td>4</table>", "Net | 4\nNo tax", ""),
    ("<div style='font-size:0'><span style='font-size:14px'>Tile</span></div>", "Tile", ""),
    ("<div style='visibility:hidden'><p style='visibility:visible'>Through</div>", "Through", ""),
    ("<style>@media print{p{display:none}}</style><style media=print>p{display:none}</style><p>Screen", "Screen", ""),
    ("<style>p{display:none} @media (min-width:600px){p{display:block}}</style><p>Wide", "Wide", ""),
    # Characters that are drawn.
    ("<p>1.5×10<sup>4</sup>, 10<sup>−3</sup>, H<sub>2</sub>O, 2<sup>n+1</sup>", "1.5×10⁴, 10⁻³, H₂O, 2ⁿ⁺¹", ""),
    ("<p>10<sup>2.5</sup>, the 4<sup>th</sup>, 1,250<sup><a href=/n>[1]</a></sup>", "10^(2.5), the 4th, 1,250[1]", ""),
    ("<style>.up{vertical-align:super}</style><p>12 m<span class=up>2</span>", "12 m²", ""),
    (
        "<p>好<img alt=[赞]><img alt=👍🏽><img alt=𠮷><img alt='A photo'><img class=emoji alt=wink>",
        "好[赞]👍🏽𠮷wink",
        "",
    ),
    ("<p><del>20</del><ins>15</ins> col<s>u</s>or", "20 15 coluor", ""),
    ("<ol start=3><li>Boil<li><p>Pour<p>Wait<li value=9>Drink</ol>", "3. Boil\n4. Pour\nWait\n9. Drink", ""),
    ("<ol type=I reversed><li>Two<ol type=a><li>Inner</ol><li>One</ol>", "II. Two\na. Inner\nI. One", ""),
    ("<ol style='list-style:none'><li>Home</ol><ul><li>Tea</ul>", "Home\nTea", ""),
]
