"""Occurrences as a Darwin Core Archive: a zip of a table, its description and who made it."""

import csv
import datetime
import io
import zipfile
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_TERMS = "http://rs.tdwg.org/dwc/terms/"
_TABLE = "occurrence.txt"


def archive_bytes(
    records: Sequence[Mapping[str, object]], *, key: str, title: str, creator: str, abstract: str
) -> bytes:
    """The records' keys are Darwin Core's terms."""
    terms = list(dict.fromkeys(["occurrenceID", *(records[0] if records else ())]))
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(terms)
    writer.writerows([_on_one_line(record[term]) for term in terms] for record in records)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_TABLE, table.getvalue())
        archive.writestr("meta.xml", _xml(_description(terms)))
        archive.writestr("eml.xml", _xml(_metadata(key, title, creator, abstract)))
    return file.getvalue()


def _on_one_line(cell: object) -> str:
    """Readers of archives split the table into lines before they look at quotes."""
    return "" if cell is None else " ".join(str(cell).splitlines())


def _description(terms: Sequence[str]) -> Element:
    archive = Element("archive", xmlns="http://rs.tdwg.org/dwc/text/", metadata="eml.xml")
    core = SubElement(
        archive,
        "core",
        rowType=f"{_TERMS}Occurrence",
        encoding="UTF-8",
        fieldsTerminatedBy=",",
        fieldsEnclosedBy='"',
        linesTerminatedBy="\\n",
        ignoreHeaderLines="1",
    )
    _nested(core, "files/location", _TABLE)
    SubElement(core, "id", index="0")
    for index, term in enumerate(terms):
        SubElement(core, "field", index=str(index), term=_TERMS + term)
    return archive


def _metadata(key: str, title: str, creator: str, abstract: str) -> Element:
    namespace = {"xmlns:eml": "https://eml.ecoinformatics.org/eml-2.2.0"}
    eml = Element("eml:eml", namespace, packageId=key, system="Shortlist")
    dataset, person = SubElement(eml, "dataset"), creator or "Not given"
    _nested(dataset, "title", title)
    _nested(dataset, "creator/individualName/surName", person)
    _nested(dataset, "pubDate", datetime.date.today().isoformat())
    _nested(dataset, "abstract/para", abstract)
    _nested(dataset, "contact/individualName/surName", person)
    return eml


def _nested(parent: Element, path: str, text: str) -> None:
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = "".join(filter(str.isprintable, text))


def _xml(root: Element) -> bytes:
    indent(root)
    document: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return document
