"""Additions to IR, for both compilers alike, that make more of its work show in memory."""

import re

COMPARISON = re.compile(r"^  %([\w.]+) = icmp (?:eq|ne) (i32|i64) (%[\w.]+),.*$", re.MULTILINE)
TYPE = r"(?P<type>void|i\d+|half|bfloat|float|double|ptr addrspace\([14]\)|<\d+ x \w+>)"
FUNCTION = re.compile(rf"^define (?P<result>(?:signext |zeroext )?{TYPE}) @(?P<name>[\w.]+)"
                      r"\((?P<list>.*)\)[ #\w]*\{", re.MULTILINE)
PARAMETER = re.compile(TYPE + r"(?P<marks>(?: inreg| signext| zeroext)*)(?: %[\w.]+)?")
SUM_ADDRESS = 1 << 44  # far from all arguments


def observe_comparisons(text: str) -> str:
    """Adds each number that is tested for equality to a sum in memory. A kernel that searches,
    for a password say, finds nothing in made-up data and would write nothing."""
    return COMPARISON.sub(
        rf"\g<0>\n  %observed.\1 = atomicrmw add ptr addrspace(1) inttoptr (i64 {SUM_ADDRESS} to "
        r'ptr addrspace(1)), \2 \3 syncscope("wavefront") monotonic', text)


def calling_kernel(function: re.Match[str]) -> str:
    """Each work-item takes the function's arguments from memory, and stores its result."""
    parameters = [PARAMETER.fullmatch(text.strip()) for text in function["list"].split(",") if text]
    lines = [f"define amdgpu_kernel void @calls.{function['name']}(ptr addrspace(1) %data) {{",
             "%id = call i32 @llvm.amdgcn.workitem.id.x()"]
    arguments = []
    for position, parameter in enumerate(parameters):
        if not parameter:
            return ""
        lane = "0" if "inreg" in parameter["marks"] else "%id"
        lines += [f"%at{position} = getelementptr [64 x [1024 x i8]], ptr addrspace(1) %data, "
                  f"i32 {position + 1}, i32 {lane}",
                  f"%a{position} = load {parameter['type']}, ptr addrspace(1) %at{position}"]
        arguments.append(f"{parameter['type']}{parameter['marks']} %a{position}")
    # On gfx900, llc 22's callers and callees disagree on where `inreg` arguments lie.
    inlining = "alwaysinline" if "inreg" in function["list"] else "noinline"
    call = f"call {function['result']} @{function['name']}({', '.join(arguments)}) {inlining}"
    lines += [call] if function["type"] == "void" else [
        f"%result = {call}", "%at = getelementptr [1024 x i8], ptr addrspace(1) %data, i32 %id",
        f"store {function['type']} %result, ptr addrspace(1) %at"]
    return "\n  ".join(lines) + "\n  ret void\n}\n"


def calling_kernels(text: str) -> list[str]:
    """One for each function whose parameters and result are plain."""
    return list(filter(None, map(calling_kernel, FUNCTION.finditer(text))))
