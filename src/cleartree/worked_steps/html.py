"""The worked steps as HTML, in the colours of the page around them, to suit a dark notebook."""

import re
from html import escape

from cleartree.worked_steps.blocks import (
    Bullets,
    Element,
    Equation,
    Equations,
    Heading,
    Paragraph,
    Preformatted,
    TableElement,
)

_NUMBER = r"\d[\d.]*(?:e[-+]\d+)?"
_FRACTION = re.compile(rf"(log2\(\d+\)|{_NUMBER})/({_NUMBER})")
_STYLE = """
& { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; overflow-wrap: anywhere;
  font-variant-numeric: tabular-nums; --rule: #8885; --mark: #2a78d622 }
& h1 { font-size: 1.6em; margin: 0 0 .6em }
& h2 { font-size: 1.25em; margin: 1.8em 0 .4em; padding-top: .8em;
  border-top: 2px solid var(--rule) }
& h3 { font-size: 1em; margin: 1.2em 0 0 }
& h2, & h3 { break-after: avoid }
& p, & ul { margin: .4em 0 }
& p.strong { padding: .5em .8em; background: var(--mark); border-left: 4px solid #2a78d6 }
& .strong { font-weight: 600 }
& .wide, & pre { overflow-x: auto; margin: .8em 0 }
& table { border-collapse: collapse; font-size: 1em; margin: 0; table-layout: auto }
& tbody { border-top: 1px solid var(--rule); break-inside: avoid }
& tbody.strong { background: var(--mark) }
& table tbody tr:nth-child(n) { background: none }
& th, & td { padding: .1em .7em; text-align: right; white-space: nowrap }
& th.words, & td.words { text-align: left }
& .sums { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: .45em .4em;
  align-items: baseline; margin: .9em 0 }
& .fraction { display: inline-grid; vertical-align: middle; text-align: center; font-size: .85em;
  line-height: 1.25; margin: 0 .12em; white-space: nowrap; position: relative }
& .fraction > :last-child { border-top: 1px solid }
& .slash { position: absolute; clip-path: inset(50%) }
& sub { line-height: 0 }
""".replace("&", ".cleartree-steps")


def html_fragment(blocks: list[Element], lang: str) -> str:
    body = "\n".join(map(_element, blocks))
    # The last two classes keep a notebook from reading `$` in a name as the start of a formula.
    classes = "cleartree-steps tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" lang="{lang}"><style>{_STYLE}</style>\n{body}\n</div>'


def html_page(blocks: list[Element], lang: str) -> str:
    title = next(block.text for block in blocks if isinstance(block, Heading))
    return (
        f'<!doctype html>\n<html lang="{lang}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n"
        '<body style="max-width: 62rem; margin: 2rem auto; padding: 0 1rem">\n'
        f"{html_fragment(blocks, lang)}\n</body>\n</html>\n"
    )


def _element(block: Element) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(text, strong):
            return f"<p{_marked('strong', strong)}>{escape(text)}</p>"
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"
        case Equations(lines):
            return f'<div class="sums">{"".join(map(_equation, lines))}</div>'
        case TableElement():
            return _table(block)
        case Preformatted(text):
            return f"<pre>{escape(text)}</pre>"


def _equation(line: Equation) -> str:
    stacked = r'<span class="fraction"><span>\1</span><span class="slash">/</span><span>\2</span>'
    text = re.sub(r"(?<!e)-", "−", escape(line.sum))
    text = re.sub(r"log2\(([^()]+/[^()]+)\)", r"log2 \1", text)  # stacked, it needs no brackets
    text = _FRACTION.sub(stacked + "</span>", text).replace("log2", "log<sub>2</sub>")
    mark = _marked("strong", line.strong)
    return f"<div{mark}>{escape(line.name)}</div><div{mark}>= {text}</div>"


def _table(table: TableElement) -> str:
    def row(cells: list[str], tag: str) -> str:
        inner = "".join(
            f"<{tag}{_marked('words', at in table.words)}>{escape(cell)}</{tag}>"
            for at, cell in enumerate(cells)
        )
        return f"<tr>{inner}</tr>"

    bands = "\n".join(
        f"<tbody{_marked('strong', band.strong)}>{''.join(row(r, 'td') for r in band.rows)}</tbody>"
        for band in table.bands
    )
    head = f"<thead>{row(table.header, 'th')}</thead>"
    return f'<div class="wide"><table>{head}\n{bands}</table></div>'


def _marked(name: str, applies: bool) -> str:
    return f' class="{name}"' if applies else ""
