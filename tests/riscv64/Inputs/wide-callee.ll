; Signatures that clang does not write for C: an i256, and narrow integers without attributes.
define i256 @multiply_add(i256 %a, i32 %b, i256 %c, i8 %d) {
  %wide_b = sext i32 %b to i256
  %wide_d = zext i8 %d to i256
  %product = mul i256 %a, %wide_b
  %sum = add i256 %product, %c
  %result = xor i256 %sum, %wide_d
  ret i256 %result
}
