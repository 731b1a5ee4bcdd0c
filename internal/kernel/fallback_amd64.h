// FALLBACK jumps to the Go version of a kernel if the processor lacks AVX2.
#define FALLBACK(goVersion) CMPB ·vectorised(SB), $0; JNE 2(PC); JMP goVersion
