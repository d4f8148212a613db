define hidden <40 x i32> @spread(i8 signext %byte, i1 %flag, <3 x i8> %bytes, <3 x i16> %shorts, half %real,
                                 { i48, <2 x half> } %pair) {
  %third.byte = extractelement <3 x i8> %bytes, i32 2
  %third.short = extractelement <3 x i16> %shorts, i32 2
  %real.bits = bitcast half %real to i16
  %long = extractvalue { i48, <2 x half> } %pair, 0
  %long.upper = lshr i48 %long, 32
  %halves = extractvalue { i48, <2 x half> } %pair, 1
  %halves.bits = bitcast <2 x half> %halves to i32
  %w0 = sext i8 %byte to i32
  %w1 = zext i1 %flag to i32
  %w2 = zext i8 %third.byte to i32
  %w3 = zext i16 %third.short to i32
  %w4 = zext i16 %real.bits to i32
  %w5 = trunc i48 %long.upper to i32
  %w6 = lshr i32 %halves.bits, 16
  %w7 = trunc i48 %long to i32
  %v0 = insertelement <40 x i32> zeroinitializer, i32 %w0, i32 0
  %v1 = insertelement <40 x i32> %v0, i32 %w1, i32 1
  %v2 = insertelement <40 x i32> %v1, i32 %w2, i32 2
  %v3 = insertelement <40 x i32> %v2, i32 %w3, i32 3
  %v4 = insertelement <40 x i32> %v3, i32 %w4, i32 4
  %v5 = insertelement <40 x i32> %v4, i32 %w5, i32 5
  %v6 = insertelement <40 x i32> %v5, i32 %w6, i32 6
  %v7 = insertelement <40 x i32> %v6, i32 %w7, i32 7
  %all = insertelement <40 x i32> %v7, i32 77, i32 39
  ret <40 x i32> %all
}
