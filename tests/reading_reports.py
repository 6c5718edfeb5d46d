"""What a report says, and what its code prints."""

import html
import io
import re
from contextlib import redirect_stdout


def text_of(report):
    body = re.sub(r"(?s)<(script|pre).*?</\1>", "", report.decode().partition("<body>")[2])
    return html.unescape(re.sub("<[^>]+>", " ", body))


def code_of(report):
    return html.unescape(re.search(r'<pre id="code">(.*)</pre>', report.decode(), re.S)[1])


def printed(code):
    with redirect_stdout(io.StringIO()) as output:
        exec(code, {})
    return output.getvalue().splitlines()
