"""Makes the agent independent of what a page does to the language's built-ins.

Prototype.js, MooTools and old polyfills replace methods such as Array.prototype.entries with others of the same name.
So the agent's calls are rewritten, from ``list.entries()`` to ``list[$entries]()``, and before any script of the page
runs each native method is copied to that symbol. Classes are passed in as arguments, for the same reason.
"""

import re

CLASSES = """Array Boolean Date JSON Map Math Number Object Promise Proxy Reflect RegExp Set String Symbol WeakMap
    WeakSet URL Blob Document Element Event EventTarget Node NodeFilter Response"""
OWNERS = """Array Array.prototype Function.prototype Map.prototype Math Number Object Reflect RegExp.prototype
    Set.prototype String String.prototype"""
METHODS = """assign at bind charCodeAt concat defineProperties defineProperty endsWith entries every exec filter find
    findIndex findLast flat flatMap forEach freeze from fromCharCode fromEntries getOwnPropertyDescriptor getPrototypeOf
    hasOwn includes indexOf isArray join keys map match matchAll padEnd padStart pop push reduce repeat replace
    replaceAll reverse search shift slice some sort splice split startsWith test toLowerCase toUpperCase trim trimEnd
    trimStart unshift values"""

_CALL = re.compile(rf"(\?\.|(?<!\.)\.)({'|'.join(METHODS.split())})\(")
# Any other object that has a method of that name, such as a NodeList, finds its own through the getter.
_COPY = """const keepNative = (name) => {{
  const key = Symbol.for("ajaxspider." + name);
  for (const owner of [{owners}]) if (owner[name]) Reflect.defineProperty(owner, key, {{value: owner[name]}});
  return key;
}};
const {symbols};
for (const key of [{names}]) {{
  const name = key.description.slice("ajaxspider.".length);
  Reflect.defineProperty(Object.prototype, key, {{get() {{ return this[name]; }}}});
}}
"""


def with_natives(source: str) -> str:
    """A script that runs ``source`` in strict mode, with the built-ins as they are at that moment."""
    names = sorted({name for _, name in _CALL.findall(source)})
    copies = _COPY.format(
        owners=", ".join(OWNERS.split()),
        symbols=", ".join(f'${name} = keepNative("{name}")' for name in names),
        names=", ".join(f"${name}" for name in names),
    )
    body = _CALL.sub(lambda found: f"{'?.' if found[1] == '?.' else ''}[${found[2]}](", source)
    classes = ", ".join(CLASSES.split())
    return f'(({classes}) => {{"use strict";\n{copies}{body}}})({classes})'
