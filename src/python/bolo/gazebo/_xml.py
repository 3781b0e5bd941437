"""XML as Gazebo's own reader takes it, which is laxer than ElementTree's."""
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .._errors import InputError

_PASSED_OVER = re.compile(r"(<!\[CDATA\[.*?]]>)|<!--.*?-->|<\?.*?\?>", re.DOTALL)


def parse(data: bytes) -> Element:
    """Prefixes need no xmlns and stay in the names, comments may hold "--", and a declaration may stand anywhere."""
    text = _PASSED_OVER.sub(lambda found: found[1] or "\n" * found[0].count("\n"), data.decode("utf-8-sig", "replace"))
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.buffer_text = True
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"bad XML: {error}") from None
    return builder.close()
