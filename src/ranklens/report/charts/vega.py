"""From Vega-Lite to SVG. As a program, it answers each line of JSON with one."""

import json
import sys


def drawn(spec: str) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


if __name__ == "__main__":
    # The engine takes half a second to start, whatever it is first asked for.
    drawn('{"mark": "point", "title": "A"}')
    for line in sys.stdin:
        print(json.dumps(drawn(json.loads(line))), flush=True)
