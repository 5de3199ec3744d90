import ctypes
import os
import tempfile
import unittest
import zipfile
from pathlib import Path

from launcher import elf, jar, tidy, toolchain
from launcher.freshness import Stamp
from launcher.process import LauncherError, output_of


class FolderTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="with space ")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name


class JarTest(FolderTest):
    def test_only_service_files_may_occur_twice(self) -> None:
        first, second = self.file("1", "a.A"), self.file("2", "b.B")
        service = "META-INF/services/x"
        self.assertEqual(jar.merge([{service: first}, {service: second}]), {service: b"a.A\nb.B"})
        self.assertRaises(LauncherError, jar.merge, [{"A.class": first}, {"A.class": second}])

    def test_equal_entries_give_equal_jars(self) -> None:
        first, second = self.folder / "1.jar", self.folder / "2.jar"
        jar.write(first, {"a": b"1", "b": b"2"})
        jar.write(second, {"b": b"2", "a": b"1"})
        self.assertEqual(first.read_bytes(), second.read_bytes())
        with zipfile.ZipFile(first) as archive:
            self.assertEqual(archive.namelist(), ["META-INF/MANIFEST.MF", "a", "b"])


class ElfTest(FolderTest):
    def library(self, name: str, *needs: Path, code: str = "") -> Path:
        link = ["-shared", "-fPIC", "-Wl,--no-as-needed", f"-Wl,-soname,{name}", *needs]
        source = self.file("library.cc", code)
        output_of([*toolchain.compiler(), source, *map(str, link), "-o", self.folder / name])
        return self.folder / name

    def test_the_build_id_follows_the_libraries(self) -> None:
        first = {name: self.library(name) for name in ("liba.so.1", "libmillrace.so")}
        later = {"liba.so.1": first["liba.so.1"], "libb.so": self.library("libb.so")}
        before = jar.native_files(first, {"rocksdb": later})
        self.library("libb.so", code="int changed;")
        self.assertEqual(before["libraries"].split()[1:], [b"liba.so.1", b"libmillrace.so"])
        self.assertEqual(before["rocksdb-libraries"], b"libb.so\n")
        self.assertNotEqual(
            before["libraries"], jar.native_files(first, {"rocksdb": later})["libraries"]
        )

    def test_an_isolated_library_shares_no_static_variable(self) -> None:
        code = 'inline int& n() { static int n; return n; } extern "C" int next() { return ++n(); }'
        files = [self.library(f"lib{name}.so", code=code) for name in ("theirs", "ours")]
        files[1].write_bytes(elf.isolated(files[1].read_bytes()))
        self.assertEqual([ctypes.CDLL(str(file)).next() for file in files], [1, 1])

    def test_libraries_load_after_their_needs(self) -> None:
        base = self.library("libbase.so.1")
        top = self.library("libtop.so", self.library("libmiddle.so.2", base), base)
        order = list(elf.load_order(top, [self.folder]))
        self.assertEqual(order, ["libbase.so.1", "libmiddle.so.2", "libtop.so"])
        self.assertRaises(LauncherError, elf.load_order, top, [])

    def test_versions_compare_as_numbers(self) -> None:
        headers = "Version References: GLIBC_2.4 GLIBC_2.35 GLIBC_2.36 GLIBCXX_3.4.9 GLIBCXX_3.4.32"
        self.assertEqual(elf.versions_beyond_baseline(headers), ["GLIBCXX_3.4.32", "GLIBC_2.36"])


class FreshnessTest(FolderTest):
    def test_a_stamp_is_current_only_after_a_whole_step_on_the_same_inputs(self) -> None:
        source, record = self.file("source", "1"), self.folder / "stamp"
        with Stamp(record, [source]).renewing():
            pass
        self.assertTrue(Stamp(record, [source]).is_current())
        self.assertFalse(Stamp(record, []).is_current())
        os.utime(source, (0, 0))
        self.assertFalse(Stamp(record, [source]).is_current())
        with self.assertRaises(LauncherError), Stamp(record, [source]).renewing():
            raise LauncherError
        self.assertFalse(Stamp(record, [source]).is_current())

    def test_clang_tidy_sees_a_change_to_any_header_that_a_source_reaches(self) -> None:
        source = self.file("a.cc", '#include <vector>\n#include "b.h"')
        headers = {self.file("b.h", '#include "c.h"'), self.file("c.h", '#include "b.h"')}
        self.file("unused.h", "")
        self.assertEqual(tidy.included_files(source, self.folder), {source, *headers})
