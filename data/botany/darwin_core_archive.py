"""Occurrences as a Darwin Core Archive: a zip of a table, its description and who made it."""

import csv
import datetime
import io
import zipfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from shortlist.data.tables.spreadsheets import on_one_line

_TERMS = "http://rs.tdwg.org/dwc/terms/"
_TABLE = "occurrence.txt"
_EML = "https://eml.ecoinformatics.org/eml-2.2.0"
_PROFILE = "https://rs.gbif.org/schema/eml-gbif-profile/1.3/eml.xsd"
_SHORTEST_TITLE = 10  # That GBIF's validator accepts.


class Licence(NamedTuple):
    title: str
    address: str
    meaning: str


# The only three that GBIF takes.
LICENCES = {
    "CC0-1.0": Licence(
        "Public Domain (CC0 1.0)",
        "http://creativecommons.org/publicdomain/zero/1.0/legalcode",
        "any use",
    ),
    "CC-BY-4.0": Licence(
        "Creative Commons Attribution (CC-BY) 4.0 License",
        "http://creativecommons.org/licenses/by/4.0/legalcode",
        "with credit",
    ),
    "CC-BY-NC-4.0": Licence(
        "Creative Commons Attribution Non Commercial (CC-BY-NC) 4.0 License",
        "http://creativecommons.org/licenses/by-nc/4.0/legalcode",
        "with credit, not for profit",
    ),
}


class About(NamedTuple):
    key: str
    title: str
    creator: str
    abstract: str
    licence: Licence | None


def archive_bytes(records: Sequence[Mapping[str, object]], about: About) -> bytes:
    """The records' keys are Darwin Core's terms."""
    terms = list(dict.fromkeys(["occurrenceID", *(records[0] if records else ())]))
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(terms)
    for record in records:
        writer.writerow(
            on_one_line(it) if isinstance(it, str) else it for it in map(record.get, terms)
        )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_TABLE, table.getvalue())
        archive.writestr("meta.xml", _xml(_description(terms)))
        archive.writestr("eml.xml", _xml(_metadata(about)))
    return file.getvalue()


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


def _metadata(about: About) -> Element:
    """GBIF's profile fixes the order of the elements."""
    spaces = {
        "xmlns:eml": _EML,
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:schemaLocation": f"{_EML} {_PROFILE}",
        "xml:lang": "eng",
    }
    eml = Element("eml:eml", spaces, packageId=about.key, system="http://gbif.org", scope="system")
    dataset, title = SubElement(eml, "dataset"), about.title
    _nested(dataset, "title", title + ": records from photos" * (len(title) < _SHORTEST_TITLE))
    for role in ("creator", "metadataProvider"):
        _person(dataset, role, about.creator)
    _nested(dataset, "pubDate", datetime.date.today().isoformat())
    _nested(dataset, "language", "eng")
    _nested(dataset, "abstract/para", about.abstract)
    if about.licence:
        rights = _nested(dataset, "intellectualRights/para", "These records are offered under ")
        _nested(
            SubElement(rights, "ulink", url=about.licence.address), "citetitle", about.licence.title
        )
    _person(dataset, "contact", about.creator)
    return eml


def _person(dataset: Element, role: str, name: str) -> None:
    *given, surname = name.split() or ["Not given"]
    individual = SubElement(SubElement(dataset, role), "individualName")
    if given:
        _nested(individual, "givenName", " ".join(given))
    _nested(individual, "surName", surname)


def _nested(parent: Element, path: str, text: str) -> Element:
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = "".join(filter(str.isprintable, text))
    return parent


def _xml(root: Element) -> bytes:
    indent(root)
    document: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return document
