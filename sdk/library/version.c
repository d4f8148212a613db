const char *cgen_version(void) {
    return CGEN_VERSION;
}
