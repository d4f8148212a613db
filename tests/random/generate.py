"""Seeded random kernels whose result is defined, and the same on every machine.

Each lane runs alone on its own slice of the output, so a loop on the host can stand in for the
wave. Variables are allocas, and control flow is any graph: every backward edge has a counter.
Half of the variables are only ever computed from each other, which keeps branches on them uniform
until a divergent path assigns one.
"""

import random

LANES = 96
INPUT_WORDS = 256
OUTPUT_WORDS = 16
INTEGERS = ["i1", "i8", "i16", "i32", "i32", "i32", "i32", "i64", "i64", "i24", "i128"]
VECTORS = ["<2 x i16>", "<4 x i8>", "<3 x i32>", "<2 x i64>", "<5 x i16>", "<4 x i1>"]
FLOATS = ["float", "float", "double", "half", "<2 x half>", "<2 x float>"]
SUFFIXES = {"float": "f32", "double": "f64", "half": "f16"}
PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
FLOAT_PREDICATES = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "ule", "une"]


def shape(kind):
    """The length, which is 0 for a scalar, and the element."""
    if not kind.startswith("<"):
        return 0, kind
    length, _, element = kind[1:-1].split()
    return int(length), element


def like(kind, element):
    length = shape(kind)[0]
    return f"<{length} x {element}>" if length else element


def width(kind):
    return int(shape(kind)[1][1:])


def suffix(kind):
    length, element = shape(kind)
    return (f"v{length}" if length else "") + SUFFIXES.get(element, element)


def splat(kind, number):
    length, element = shape(kind)
    return f"splat ({element} {number})" if length else str(number)


class Function:
    """A function of (input, output, id, n, argument) that returns a word."""

    def __init__(self, generator, callees):
        self.random, self.callees = generator, callees
        self.lines, self.entry, self.serial = [], [], 0
        kinds = INTEGERS + (VECTORS if generator.random() < 0.5 else [])
        count = generator.choice([2, 4, 8, 30])
        self.variables = {
            uniform: [
                (self.allocate(kind), kind) for kind in ["i32", *generator.choices(kinds, k=count)]
            ]
            for uniform in (False, True)
        }
        self.array_words = generator.choice([4, 8, 64])
        self.array = self.allocate(f"[{self.array_words} x i32]")

    def name(self):
        self.serial += 1
        return f"v{self.serial}"

    def emit(self, text):
        name = "%" + self.name()
        self.lines.append(f"  {name} = {text}")
        return name

    def allocate(self, kind):
        name = "%" + self.name()
        self.entry.append(f"  {name} = alloca {kind}, align 16, addrspace(5)")
        return name

    def store(self, kind, value, pointer, space=5):
        self.lines.append(f"  store {kind} {value}, ptr addrspace({space}) {pointer}, align 4")

    def intrinsic(self, name, kind, *arguments, more=""):
        listed = ", ".join(f"{kind} {argument}" for argument in arguments)
        return self.emit(f"call {kind} @llvm.{name}.{suffix(kind)}({listed}{more})")

    def constant(self, kind):
        bits = width(kind)
        number = self.random.choice(
            [
                0,
                1,
                -1,
                self.random.randrange(70),
                self.random.getrandbits(bits),
                (1 << self.random.randrange(bits)) - self.random.randrange(2),
            ]
        )
        return splat(kind, number % (1 << bits))

    def convert(self, value, source, kind):
        if source == kind:
            return value
        if shape(source)[0]:
            whole = f"i{shape(source)[0] * width(source)}"
            return self.convert(self.emit(f"bitcast {source} {value} to {whole}"), whole, kind)
        if shape(kind)[0]:
            whole = f"i{shape(kind)[0] * width(kind)}"
            return self.emit(f"bitcast {whole} {self.convert(value, source, whole)} to {kind}")
        cast = "trunc" if width(source) > width(kind) else self.random.choice(["zext", "sext"])
        return self.emit(f"{cast} {source} {value} to {kind}")

    def variable(self, kind, uniform):
        pool = self.variables[uniform or self.random.random() < 0.3]
        pointer, own = self.random.choice(
            [entry for entry in pool if entry[1] == kind and self.random.random() < 0.8] or pool
        )
        return self.convert(
            self.emit(f"load {own}, ptr addrspace(5) {pointer}, align 4"), own, kind
        )

    def value(self, kind, uniform, depth=2):
        if depth <= 0 or self.random.random() < 0.15:
            return (
                self.constant(kind) if self.random.random() < 0.25 else self.variable(kind, uniform)
            )
        makers = [self.arithmetic] * 5 + [
            self.shift,
            self.shift,
            self.choice,
            self.bits,
            self.division,
            self.floating,
            self.loaded,
            self.element,
        ]
        maker = (
            self.comparison
            if width(kind) == 1 and self.random.random() < 0.7
            else self.random.choice(makers)
        )
        return maker(kind, lambda wanted=kind: self.value(wanted, uniform, depth - 1))

    def arithmetic(self, kind, operand):
        name = self.random.choice(["add", "add", "sub", "mul", "and", "or", "xor"])
        return self.emit(f"{name} {kind} {operand()}, {operand()}")

    def shift(self, kind, operand):
        amount = splat(kind, self.random.randrange(width(kind)))
        if self.random.random() < 0.4:
            mask = (1 << width(kind).bit_length() - 1) - 1
            amount = self.emit(f"and {kind} {operand()}, {splat(kind, mask)}")
        name = self.random.choice(["shl", "lshr", "ashr", "fshl", "fshr"])
        if name.startswith("f"):
            return self.intrinsic(name, kind, operand(), operand(), amount)
        return self.emit(f"{name} {kind} {operand()}, {amount}")

    def comparison(self, kind, operand):
        compared = like(kind, self.random.choice(["i8", "i32", "i32", "i64"]))
        return self.emit(
            f"icmp {self.random.choice(PREDICATES)} {compared} "
            f"{operand(compared)}, {operand(compared)}"
        )

    def choice(self, kind, operand):
        condition = self.random.choice(["i1", like(kind, "i1")])
        return self.emit(
            f"select {condition} {operand(condition)}, {kind} {operand()}, {kind} {operand()}"
        )

    def bits(self, kind, operand):
        name = self.random.choice(
            [
                "umin",
                "umax",
                "smin",
                "smax",
                "uadd.sat",
                "usub.sat",
                "sadd.sat",
                "ssub.sat",
                "ctpop",
                "bitreverse",
                "ctlz",
                "cttz",
                "abs",
                "bswap",
            ]
        )
        if name in ("ctlz", "cttz", "abs"):
            return self.intrinsic(name, kind, operand(), more=", i1 false")
        if name in ("ctpop", "bitreverse", "bswap"):
            return self.intrinsic(name if width(kind) % 16 == 0 else "ctpop", kind, operand())
        return self.intrinsic(name, kind, operand(), operand())

    def division(self, kind, operand):
        if not 1 < width(kind) <= 64:
            return operand()
        positive = self.emit(f"lshr {kind} {operand()}, {splat(kind, 1)}")
        divisor = self.intrinsic("umax", kind, positive, splat(kind, 1))
        name = self.random.choice(["udiv", "sdiv", "urem", "srem"])
        return self.emit(f"{name} {kind} {operand()}, {divisor}")

    def floating(self, kind, operand):
        """Only operations that are correctly rounded, and no result that shows a NaN's bits."""
        real = self.random.choice(FLOATS)
        integer = like(real, self.random.choice(["i8", "i16", "i32", "i64"]))

        def number():
            cast = self.random.choice(["sitofp", "uitofp"])
            plain = self.emit(f"{cast} {integer} {operand(integer)} to {real}")
            name = self.random.choice(["", "", "fneg", "fabs"])
            if name == "fabs":
                return self.intrinsic(name, real, plain)
            return self.emit(f"fneg {real} {plain}") if name else plain

        name = self.random.choice(["fadd", "fsub", "fmul", "fdiv"])
        result = self.emit(f"{name} {real} {number()}, {number()}")
        if self.random.random() < 0.4:
            result = self.intrinsic(
                self.random.choice(["floor", "ceil", "trunc", "rint", "sqrt"]), real, result
            )
        if self.random.random() < 0.3:
            predicate = self.random.choice(FLOAT_PREDICATES)
            return self.convert(
                self.emit(f"fcmp {predicate} {real} {result}, {number()}"), like(real, "i1"), kind
            )
        rounded = self.emit(
            f"call {integer} @llvm.fptosi.sat.{suffix(integer)}.{suffix(real)}({real} {result})"
        )
        return self.convert(rounded, integer, kind)

    def place(self, base, space, words, index, unit="i32"):
        masked = self.emit(f"and i32 {index}, {words - 1}")
        return self.emit(
            f"getelementptr inbounds {unit}, ptr addrspace({space}) {base}, i32 {masked}"
        )

    def loaded(self, kind, operand):
        stored = self.random.choice(["i8", "i16", "i32", "i32", "i64", "<3 x i32>", "<4 x i8>"])
        unit, alignment = self.random.choice([("i32", 4), ("i32", 4), ("i8", 1), ("i16", 2)])
        pointer = self.place("%input", 1, INPUT_WORDS // 2, operand("i32"), unit)
        pointer = self.emit(
            f"getelementptr inbounds i32, ptr addrspace(1) {pointer}, "
            f"i32 {self.random.randrange(8)}"
        )
        return self.convert(
            self.emit(f"load {stored}, ptr addrspace(1) {pointer}, align {alignment}"), stored, kind
        )

    def element(self, kind, operand):
        vector = self.random.choice(["<4 x i32>", "<4 x i8>", "<2 x i16>", "<2 x i64>"])
        length, element = shape(vector)
        first, second = (self.emit(f"and i32 {operand('i32')}, {length - 1}") for _ in range(2))
        changed = self.emit(
            f"insertelement {vector} {operand(vector)}, {element} {operand(element)}, i32 {first}"
        )
        return self.convert(
            self.emit(f"extractelement {vector} {changed}, i32 {second}"), element, kind
        )

    def memory_word(self):
        base, space, words = self.random.choice(
            [(self.array, 5, self.array_words), ("%output", 1, OUTPUT_WORDS), ("%local", 3, 4)]
        )
        return (
            self.place(base, space, words, self.value("i32", self.random.random() < 0.5, 1)),
            space,
        )

    def statement(self):
        uniform = self.random.random() < 0.4
        pointer, kind = self.random.choice(self.variables[uniform])
        roll = self.random.random()
        if uniform or roll < 0.6:
            self.store(kind, self.value(kind, uniform, self.random.randint(1, 3)), pointer)
            return
        word, space = self.memory_word()
        if roll < 0.75:
            self.store("i32", self.value("i32", False), word, space)
            return
        if roll < 0.82 and space != 5:
            name = self.random.choice(["add", "xchg", "umax", "xor", "nand", "sub"])
            result = self.emit(
                f"atomicrmw {name} ptr addrspace({space}) {word}, "
                f"i32 {self.value('i32', False)} monotonic"
            )
        elif roll < 0.9 and self.callees:
            result = self.emit(
                f"call i32 @{self.random.choice(self.callees)}(ptr addrspace(1) %input, "
                f"ptr addrspace(1) %output, ptr addrspace(3) %local, "
                f"i32 {self.value('i32', False)}, i32 %n)"
            )
        else:
            result = self.emit(f"load i32, ptr addrspace({space}) {word}")
        self.store(kind, self.convert(result, "i32", kind), pointer)

    def repeat_condition(self, uniform):
        counter = self.allocate("i32")
        self.entry.append(f"  store i32 0, ptr addrspace(5) {counter}")
        rounds = self.emit(f"load i32, ptr addrspace(5) {counter}")
        self.store("i32", self.emit(f"add i32 {rounds}, 1"), counter)
        limit = self.emit(f"and i32 {self.value('i32', uniform, 1)}, 3")
        return self.emit(f"icmp ule i32 {rounds}, {limit}")

    def terminator(self, block, count, uniform_share):
        def later():
            return f"label %b{min(block + 1 + int(self.random.expovariate(0.4)), count)}"

        uniform = self.random.random() < uniform_share
        roll = self.random.random()
        if roll < 0.25:
            earlier = max(block - int(self.random.expovariate(0.4)), 0)
            text = f"br i1 {self.repeat_condition(uniform)}, label %b{earlier}, {later()}"
        elif roll < 0.75:
            sides = self.random.sample([f"label %b{block + 1}", later()], 2)
            text = f"br i1 {self.value('i1', uniform)}, {sides[0]}, {sides[1]}"
        elif roll < 0.85:
            cases = " ".join(
                f"i32 {case}, {later()}"
                for case in self.random.sample(range(8), self.random.randint(1, 7))
            )
            selector = self.emit(f"and i32 {self.value('i32', uniform)}, 7")
            text = f"switch i32 {selector}, label %b{block + 1} [{cases}]"
        elif roll < 0.88:
            text = f"ret i32 {self.value('i32', False)}"
        else:
            text = f"br {later()}"
        self.lines.append("  " + text)

    def initialise(self):
        for uniform, variables in self.variables.items():
            for pointer, kind in variables:
                word = self.emit(
                    f"mul i32 {'%n' if uniform else '%id'}, {self.random.getrandbits(32) | 1}"
                )
                mixed = self.emit(f"xor i32 {word}, {self.emit(f'lshr i32 {word}, 13')}")
                self.store(kind, self.convert(mixed, "i32", kind), pointer)
        for index in range(self.array_words):
            self.store(
                "i32",
                self.emit(f"add i32 %id, {index}"),
                self.place(self.array, 5, self.array_words, index),
            )

    def finish(self):
        total = "0"
        for pointer, kind in self.variables[False] + self.variables[True]:
            value = self.emit(f"load {kind}, ptr addrspace(5) {pointer}, align 4")
            whole = f"i{max(shape(kind)[0], 1) * width(kind)}"
            value = self.convert(value, kind, whole)
            for shift in range(0, width(whole), 32):
                word = self.convert(self.emit(f"lshr {whole} {value}, {shift}"), whole, "i32")
                total = self.emit(f"add i32 {self.emit(f'mul i32 {total}, 31')}, {word}")
        self.lines.append(f"  ret i32 {total}")

    def text(self, name, attributes):
        self.initialise()
        self.lines.append("  br label %b0")
        count = self.random.choice([1, 3, 6, 12, 24])
        uniform_share = self.random.choice([0.2, 0.6, 0.9])
        for block in range(count):
            self.lines.append(f"b{block}:")
            for _ in range(self.random.choice([0, 1, 1, 2, 5])):
                self.statement()
            self.terminator(block, count, uniform_share)
        self.lines.append(f"b{count}:")
        self.finish()
        return "\n".join(
            [
                f"define internal i32 @{name}(ptr addrspace(1) %input, ptr addrspace(1) %output, "
                f"ptr addrspace(3) %local, i32 %id, i32 %n) {attributes} {{",
                *self.entry,
                *self.lines,
                "}",
                "",
            ]
        )


KERNEL = """
@shared = internal addrspace(3) global [{lanes} x [4 x i32]] poison, align 16

define amdgpu_kernel void @kernel(ptr addrspace(1) noalias %input, ptr addrspace(1) noalias %all,
                                  i32 %n) {attributes} {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %output = getelementptr [{words} x i32], ptr addrspace(1) %all, i32 %id
  %local = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 %id
  store <4 x i32> zeroinitializer, ptr addrspace(3) %local
  %result = call i32 @body(ptr addrspace(1) %input, ptr addrspace(1) %output,
                           ptr addrspace(3) %local, i32 %id, i32 %n)
  %last = getelementptr i32, ptr addrspace(1) %output, i32 {last}
  store i32 %result, ptr addrspace(1) %last
  ret void
}}
"""

HOST = """
@input = global [{input_words} x i32] [{input}]
@all = global [{lanes} x [{words} x i32]] zeroinitializer
declare i64 @write(i32, ptr, i64)

define i32 @main() {{
entry:
  %local = alloca <4 x i32>
  br label %lane
lane:
  %id = phi i32 [0, %entry], [%next, %lane]
  %output = getelementptr [{words} x i32], ptr @all, i32 %id
  store <4 x i32> zeroinitializer, ptr %local
  %result = call i32 @body(ptr @input, ptr %output, ptr %local, i32 %id, i32 {n})
  %last = getelementptr i32, ptr %output, i32 {last}
  store i32 %result, ptr %last
  %next = add i32 %id, 1
  %done = icmp eq i32 %next, {lanes}
  br i1 %done, label %end, label %lane
end:
  call i64 @write(i32 1, ptr @all, i64 {size})
  ret i32 0
}}
"""


class Program:
    """One program as a kernel, and as a host program that writes the kernel's output."""

    def __init__(self, seed):
        generator = random.Random(seed)
        callees = [f"callee{number}" for number in range(generator.choice([0, 0, 0, 1, 2]))]
        functions = "".join(
            Function(generator, callees[:number]).text(name, "noinline")
            for number, name in enumerate(callees)
        )
        functions += Function(generator, callees).text("body", "alwaysinline")
        self.input = [generator.getrandbits(32) for _ in range(INPUT_WORDS)]
        self.n = generator.getrandbits(31)
        is_tight = not callees and generator.random() < 0.3
        budget = '"amdgpu-num-vgpr"="24" "amdgpu-num-sgpr"="40"' if is_tight else ""
        sizes = {"lanes": LANES, "words": OUTPUT_WORDS + 1, "last": OUTPUT_WORDS}
        self.output_size = LANES * (OUTPUT_WORDS + 1) * 4
        self.kernel = functions + KERNEL.format(attributes=budget, **sizes)
        for space in (", addrspace(5)", " addrspace(1)", " addrspace(3)", " addrspace(5)"):
            functions = functions.replace(space, "")
        self.host = functions + HOST.format(
            input=", ".join(f"i32 {word}" for word in self.input),
            n=self.n,
            input_words=INPUT_WORDS,
            size=self.output_size,
            **sizes,
        )
