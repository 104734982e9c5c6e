"""Programs that were written against the latest release keep working. docs/testing.md has the rules."""

import json
import unittest

import cffi
from interface import RELEASED, describe, describe_c, faults, parameters_of

HEADER = """
    typedef struct { size_t size; double mass; int steps; } trefoil_some_options;
    typedef struct { int count; double residual; int reserved[4]; } trefoil_some_result;
    typedef struct { int bits; } trefoil_file_info;
    enum { TREFOIL_FIRST, TREFOIL_SECOND };
"""


def header_description(header):
    ffi = cffi.FFI()
    ffi.cdef(header)
    return describe_c(ffi, ffi.dlopen(None))


def function_description(function):
    return {"signatures": {"solve": parameters_of(function)}}


class Released(unittest.TestCase):
    maxDiff = None

    def test_nothing_is_removed_or_changed(self):
        self.assertEqual(list(faults(json.loads(RELEASED.read_text()), describe())), [])


class TheGuardItself(unittest.TestCase):
    def test_changes_to_a_header(self):
        released = header_description(HEADER)
        for old, new, fault in [
            ("int steps;", "int steps; double more;", "^$"),
            ("int reserved[4];", "int more; int reserved[3];", "^$"),
            ("int bits;", "int bits; double more;", "^$"),
            ("SECOND", "SECOND, TREFOIL_THIRD", "^$"),
            ("int steps;", "int steps; int more;", "more begins at 20, within the 24 bytes"),
            ("reserved[4];", "reserved[4]; int more;", "had 32 bytes, and has 40"),
            ("double mass;", "int64_t mass;", "mass had the offset and type"),
            ("int count;", "", "count had the offset and type"),
            ("FIRST,", "FIRST, TREFOIL_BETWEEN,", "SECOND: was 1, and is 2"),
            (", TREFOIL_SECOND", "", "SECOND: is gone"),
        ]:
            present = header_description(HEADER.replace(old, new))
            self.assertRegex("; ".join(faults(released, present)), fault)

    def test_changes_to_a_python_function(self):
        released = function_description(lambda b, part=0, *, check=0, **options: 0)
        for function, breaks in [
            (lambda b=0, part=0, more=0, *, other=0, check=0, **renamed: 0, False),
            (lambda b, part=0, check=0, **options: 0, False),
            (lambda x, part=0, *, check=0, **options: 0, True),
            (lambda b, more=0, part=0, *, check=0, **options: 0, True),
            (lambda b, *, part=0, check=0, **options: 0, True),
            (lambda b, part, *, check=0, **options: 0, True),
            (lambda b, part=0, *, more, check=0, **options: 0, True),
            (lambda b, part=0, *, check=0: 0, True),
        ]:
            self.assertEqual(any(faults(released, function_description(function))), breaks)

    def test_changes_to_names_and_c_functions(self):
        released = {"names": {"Dirac": "mass mass="}, "functions": {"trefoil_f": "int(int)"}}
        present = {
            "names": {"Dirac": "mass more"},
            "functions": {"trefoil_f": "int(long)", "trefoil_g": "int()"},
        }
        wanted = ["Dirac: has lost mass=", "trefoil_f: was int(int), and is int(long)"]
        self.assertEqual(list(faults(released, present)), wanted)
