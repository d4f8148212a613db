#!/usr/bin/env python3
"""Writes a random kernel with many live values, and its right outputs, for tests/execute/run.py.

usage: crowded_kernel.py SEED VECTORS SCALARS VGPRS SGPRS

The kernel keeps VECTORS per-lane and SCALARS uniform variables alive through branches, loops and
calls, and may use VGPRS and SGPRS registers. Each statement writes its IR, and returns a function
that does the same to one lane's variables.
"""

import operator
import random
import sys

LANES, TABLE, MASK = 64, 64, 0xFFFFFFFF
OPERATORS = {"add": operator.add, "sub": operator.sub, "xor": operator.xor, "mul": operator.mul}


class Kernel:
    def __init__(self, seed, vectors, scalars):
        self.random = random.Random(seed)
        self.table = [self.random.getrandbits(32) for _ in range(TABLE + 3)]
        self.vectors = [f"v{i}" for i in range(vectors)]
        self.scalars = [f"s{i}" for i in range(scalars)]
        self.has_calls = False
        self.lines, self.values, self.block, self.count = [], {}, "entry", 0

    def fresh(self):
        self.count += 1
        return f"t{self.count}"

    def emit(self, text):
        name = "%" + self.fresh()
        self.lines.append(f"  {name} = {text}")
        return name

    def start(self, label):
        self.lines.append(f"{label}:")
        self.block = label

    def pick(self, count, uniform):
        """Different variables to write, and as many to read."""
        if uniform and self.random.random() < 0.4:
            return self.random.sample(self.scalars, count), self.random.sample(self.scalars, count)
        return (self.random.sample(self.vectors, count),
                self.random.sample(self.vectors * 2 + self.scalars, count))

    def arithmetic(self, uniform):
        (to, left), (right, _) = self.pick(2, uniform)
        name = self.random.choice(list(OPERATORS))
        part = self.emit(f"{name} i32 {self.values[left]}, {self.values[right]}")
        self.values[to] = self.emit(f"add i32 {part}, {self.values[to]}")
        return lambda v: v.update({to: OPERATORS[name](v[left], v[right]) + v[to] & MASK})

    def constant(self, uniform):
        (to,), _ = self.pick(1, uniform)
        number = self.random.choice([0, 1, 1000, self.random.getrandbits(31)])
        self.values[to] = str(number)
        return lambda v: v.update({to: number})

    def rotation(self, uniform):
        names, _ = self.pick(self.random.randint(2, 4), uniform)
        pairs = list(zip(names, names[1:] + names[:1]))
        self.values.update({to: self.values[source] for to, source in pairs})
        return lambda v: v.update({to: v[source] for to, source in pairs})

    def wide_shift(self, uniform):
        (low, high), (amount, _) = self.pick(2, uniform)
        halves = [self.emit(f"zext i32 {self.values[name]} to i64") for name in (low, high, amount)]
        whole = self.emit(f"or i64 {self.emit(f'shl i64 {halves[1]}, 32')}, {halves[0]}")
        shifted = self.emit(f"lshr i64 {whole}, {self.emit(f'and i64 {halves[2]}, 63')}")
        total = self.emit(f"add i64 {shifted}, {whole}")
        self.values[low] = self.emit(f"trunc i64 {total} to i32")
        self.values[high] = self.emit(f"trunc i64 {self.emit(f'lshr i64 {total}, 32')} to i32")

        def run(v):
            number = v[high] << 32 | v[low]
            number += number >> v[amount] % 64
            v.update({low: number & MASK, high: number >> 32 & MASK})
        return run

    def load(self, uniform):
        names, (index, *_) = self.pick(4, uniform)
        slot = self.emit(f"and i32 {self.values[index]}, {TABLE - 1}")
        address = self.emit(f"getelementptr i32, ptr addrspace(4) %table, i32 {slot}")
        words = self.emit(f"load <4 x i32>, ptr addrspace(4) {address}, align 4")
        for word, name in enumerate(names):
            self.values[name] = self.emit(f"extractelement <4 x i32> {words}, i32 {word}")
        return lambda v: v.update(zip(names, self.table[v[index] % TABLE:]))

    def call(self, uniform):
        self.has_calls = True
        (to, *_), sources = self.pick(3, False)
        arguments = ", ".join(f"i32 {self.values[name]}" for name in sources)
        self.values[to] = self.emit(f"call i32 @mix({arguments})")
        return lambda v: v.update({to: v[sources[0]] * 3 + (v[sources[1]] ^ v[sources[2]]) & MASK})

    def controller(self, uniform):
        """A variable that decides a branch, and whether all lanes then go the same way."""
        is_scalar = self.random.random() < 0.5
        name = self.random.choice(self.scalars if is_scalar else self.vectors)
        return name, uniform and is_scalar

    def branch(self, uniform, depth):
        name, uniform = self.controller(uniform)
        labels, join = [self.fresh(), self.fresh()], self.fresh()
        test = self.emit(f"icmp ne i32 {self.emit(f'and i32 {self.values[name]}, 4')}, 0")
        self.lines.append(f"  br i1 {test}, label %{labels[0]}, label %{labels[1]}")
        before, arms, ends = self.values, [], []
        for label, length in zip(labels, (self.random.randint(1, 5), self.random.choice([0, 3]))):
            self.values = dict(before)
            self.start(label)
            arms.append(self.sequence(length, uniform, depth + 1))
            self.lines.append(f"  br label %{join}")
            ends.append((self.values, self.block))
        self.start(join)
        for key in before:
            if ends[0][0][key] != ends[1][0][key]:
                edges = ", ".join(f"[{values[key]}, %{block}]" for values, block in ends)
                self.values[key] = self.emit(f"phi i32 {edges}")
        return lambda v: arms[0 if v[name] & 4 else 1](v)

    def loop(self, uniform, depth):
        name, uniform = self.controller(uniform)
        header, after = self.fresh(), self.fresh()
        self.values[header] = self.emit(f"and i32 {self.values[name]}, 3")
        self.lines.append(f"  br label %{header}")
        before, entry = self.values, self.block
        self.start(header)
        top = len(self.lines)
        phis = {key: "%" + self.fresh() for key in before}
        self.values = dict(phis)
        body = self.sequence(self.random.randint(2, 12), uniform, depth + 1)
        self.values[header] = self.emit(f"add i32 {phis[header]}, -1")
        test = self.emit(f"icmp sge i32 {self.values[header]}, 0")
        self.lines.append(f"  br i1 {test}, label %{header}, label %{after}")
        self.lines[top:top] = [f"  {phi} = phi i32 [{before[key]}, %{entry}], "
                               f"[{self.values[key]}, %{self.block}]" for key, phi in phis.items()]
        self.start(after)
        del self.values[header]
        return lambda v: [body(v) for _ in range(v[name] % 4 + 1)]

    def sequence(self, length, uniform, depth):
        simple = [self.arithmetic] * 5 + [self.rotation, self.wide_shift, self.load] * 2
        simple += [self.constant] + [self.call] * (self.table[0] % 3 == 0)
        steps = [self.random.choice([self.branch, self.loop])(uniform, depth)
                 if depth < 3 and self.random.random() < 0.2
                 else self.random.choice(simple)(uniform) for _ in range(length)]
        return lambda v: [step(v) for step in steps]

    def write_body(self):
        """Returns what the kernel stores."""
        names = self.vectors + self.scalars
        for index, name in enumerate(names):
            seed = "%id" if name in self.vectors else "%seed"
            product = self.emit(f"mul i32 {seed}, {self.table[index % TABLE] >> 1}")
            self.values[name] = self.emit(f"xor i32 {product}, {index}")
        run = self.sequence(30, True, 0)
        for index, name in enumerate(names):
            address = self.emit(f"getelementptr [{len(names)} x i32], ptr addrspace(1) %out, "
                                f"i32 %id, i32 {index}")
            self.lines.append(f"  store i32 {self.values[name]}, ptr addrspace(1) {address}")
        outputs = []
        for lane in range(LANES):
            variables = {name: ((lane if name in self.vectors else 77) *
                                (self.table[index % TABLE] >> 1) ^ index) & MASK
                         for index, name in enumerate(names)}
            run(variables)
            outputs += [variables[name] for name in names]
        return outputs


def main():
    seed, vectors, scalars, vgprs, sgprs = map(int, sys.argv[1:])
    kernel = Kernel(seed, vectors, scalars)
    outputs = kernel.write_body()
    if kernel.has_calls:  # the calling convention needs these
        vgprs, sgprs = max(vgprs, 48), max(sgprs, 48)
    body = "\n".join(kernel.lines)
    print(f"""; CGEN: -verify-machineinstrs
; LAUNCH: crowded --global-size {LANES} --local-size {LANES} u32[{len(outputs)}] \
u32[]:{{{kernel.table}}} u32:77
; EXPECT 0: {outputs}
define internal i32 @mix(i32 %a, i32 %b, i32 %c) noinline {{
  %triple = mul i32 %a, 3
  %other = xor i32 %b, %c
  %sum = add i32 %triple, %other
  ret i32 %sum
}}
define amdgpu_kernel void @crowded(ptr addrspace(1) %out, ptr addrspace(4) %table, i32 %seed)
    "amdgpu-num-vgpr"="{vgprs}" "amdgpu-num-sgpr"="{sgprs}" {{
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
{body}
  ret void
}}""")


if __name__ == "__main__":
    main()
