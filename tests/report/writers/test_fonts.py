import pypdf

import fairdesk
from fairdesk.engine.progress import Progress
from fairdesk.report.export import export_report
from tests.tables import HIRING, applicants


def test_a_pdf_holds_only_the_fonts_that_we_ship(tmp_path):
    # typst's own fonts have these signs, and would be its first choice for some.
    names = {"A": "A ☃ ⌘ ♞", "B": "B ╬ ▒ ✈", "C": "C ❦ 𝔄 ⏎"}
    result = fairdesk.audit(applicants().replace({"race": names}), **HIRING, only="rates")
    export_report(result, tmp_path / "report.pdf", Progress())
    pages = pypdf.PdfReader(tmp_path / "report.pdf").pages
    fonts = {
        font.get_object()["/BaseFont"].partition("+")[2]
        for page in pages
        for font in page["/Resources"]["/Font"].values()
    }
    assert fonts
    assert all(font.startswith(("NotoSans", "DroidSans")) for font in fonts), fonts
