"""Small files of each kind, made in memory."""

import io
import struct
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

from hwpx import HwpxDocument
from hwpx.hwp5.cfb import CompoundFile, build_compound_file, read_all_streams
from hwpx.hwp5.writer import write_hwp5
from xlsxwriter import Workbook


def zipped(files):
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def unzipped(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def patched(data, offset, layout, value):
    """With one field of the last member's directory entry changed."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def deflated(megabytes, filler=b"\0"):
    """A raw deflate stream of any length, at the cost of one megabyte."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(filler * 1_000_000) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes + packer.flush()


def xlsx(cells):
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, value in cells.items():
            sheet.write(place, value)
    return packed.getvalue()


def hwp_streams(text):
    document = HwpxDocument.new()
    document.add_paragraph(text)
    document.add_table(1, 2).set_cell_text(0, 0, "칸")
    document.add_picture(b"picture", "bmp")
    return dict(read_all_streams(CompoundFile(write_hwp5(unzipped(document.to_bytes())))))


def compound(streams):
    return build_compound_file(streams.items())


def pdf(stream, packed=False):
    """One page, with the font `/F`."""
    return b"""%%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<<%s/Length %d>>stream
%s
endstream endobj
trailer<</Root 1 0 R>>""" % (b"/Filter/FlateDecode" * packed, len(stream), stream)
