; The other half of ../calls-with-scalars.ll.

define { i64, <2 x i16>, i8 } @scalars(<6 x i32> inreg %words, i8 signext %small, <2 x i16> %pair) {
  %low = extractelement <6 x i32> %words, i32 0
  %high = extractelement <6 x i32> %words, i32 5
  %sum = add i32 %low, %high
  %wide = sext i8 %small to i64
  %more = zext i32 %sum to i64
  %total = add i64 %wide, %more
  %swapped = shufflevector <2 x i16> %pair, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %a = insertvalue { i64, <2 x i16>, i8 } poison, i64 %total, 0
  %b = insertvalue { i64, <2 x i16>, i8 } %a, <2 x i16> %swapped, 1
  %c = insertvalue { i64, <2 x i16>, i8 } %b, i8 %small, 2
  ret { i64, <2 x i16>, i8 } %c
}
