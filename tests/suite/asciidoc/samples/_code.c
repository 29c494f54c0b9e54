void f(void) {
    // tag::body[]
    g();
    // end::body[]
}
