#!/usr/bin/env python3
"""Compiles a kernel in memory, and runs it on the simulator. Usage: jit.py LIBRARY [PROCESSOR]

A struct that starts with its size is declared only as far as it is used.
"""

import sys
from ctypes import (CDLL, POINTER, Structure, addressof, byref, c_bool, c_char_p, c_int32, c_size_t,
                    c_uint32, c_uint64, c_void_p, pointer, sizeof)

KERNEL = b"""
define amdgpu_kernel void @square(ptr addrspace(1) %numbers) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %numbers, i32 %id
  %number = load i32, ptr addrspace(1) %place
  %square = mul i32 %number, %number
  store i32 %square, ptr addrspace(1) %place
  ret void
}
"""
OUTPUT_LOADABLE = 2
ARGUMENT_BUFFER = 1


class Source(Structure):
    _fields_ = [("name", c_char_p), ("bytes", c_char_p), ("size", c_size_t)]


class Options(Structure):
    _fields_ = [("size", c_uint32), ("output", c_uint32), ("level", c_uint32), ("verify", c_bool),
                ("time_passes", c_bool), ("plugin", c_char_p), ("architecture", c_char_p),
                ("triple", c_char_p), ("processor", c_char_p)]


class Diagnostic(Structure):
    _fields_ = [("is_error", c_bool), ("line", c_uint32), ("column", c_uint32), ("file", c_char_p),
                ("message", c_char_p), ("excerpt", c_char_p), ("caret", c_uint32)]


class Resource(Structure):
    _fields_ = [("kernel", c_char_p), ("name", c_char_p), ("value", c_uint64)]


class Result(Structure):
    _fields_ = [("size", c_uint32), ("succeeded", c_bool),
                ("output", c_void_p), ("output_size", c_size_t),
                ("diagnostics", POINTER(Diagnostic)), ("diagnostic_count", c_size_t),
                ("log", c_char_p), ("resources", POINTER(Resource)), ("resource_count", c_size_t)]


class Argument(Structure):
    _fields_ = [("kind", c_uint32), ("extent", c_uint32 * 3), ("data", c_void_p),
                ("size", c_uint64), ("format", c_char_p)]


class Launch(Structure):
    _fields_ = [("size", c_uint32), ("dimensions", c_uint32), ("code_object", c_void_p),
                ("code_object_size", c_uint64), ("kernel", c_char_p), ("global_size", c_uint32 * 3),
                ("local_size", c_uint32 * 3), ("global_offset", c_uint64 * 3),
                ("dynamic_local_bytes", c_uint32), ("stack_bytes", c_uint32),
                ("step_limit", c_uint64), ("arguments", POINTER(Argument)),
                ("argument_count", c_uint32)]


def check(address: int) -> Result:
    result = Result.from_address(address)
    for diagnostic in result.diagnostics[:result.diagnostic_count]:
        print("jit:", diagnostic.message.decode(), file=sys.stderr)
    if not result.succeeded:
        sys.exit(1)
    return result


def main(library: str, processor: str = "gfx1200") -> None:
    cgen = CDLL(library)
    cgen.cgen_session_new.restype = cgen.cgen_compile.restype = cgen.cgen_run.restype = c_void_p
    session = c_void_p(cgen.cgen_session_new())
    options = Options(size=sizeof(Options), output=OUTPUT_LOADABLE, processor=processor.encode())
    source = Source(b"square.ll", KERNEL, len(KERNEL))
    code = check(cgen.cgen_compile(session, byref(options), byref(source)))
    for resource in code.resources[:code.resource_count]:
        print(f"{resource.name.decode()}: {resource.value}")

    numbers = (c_int32 * 8)(*range(1, 9))
    buffer = Argument(kind=ARGUMENT_BUFFER, data=addressof(numbers), size=sizeof(numbers))
    launch = Launch(size=sizeof(Launch), code_object=code.output, code_object_size=code.output_size,
                    kernel=b"square", dimensions=1, global_size=(8, 1, 1), local_size=(8, 1, 1),
                    step_limit=1000, arguments=pointer(buffer), argument_count=1)
    cgen.cgen_result_free(byref(check(cgen.cgen_run(session, byref(launch)))))
    print(*numbers)

    cgen.cgen_result_free(byref(code))
    cgen.cgen_session_free(session)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit("usage: jit.py LIBRARY [PROCESSOR]")
    main(*sys.argv[1:])
