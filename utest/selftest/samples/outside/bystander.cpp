// Code of the outside project that has nothing to do with its tests, and gets none of their flags.
int bystander() {
  return 0;
}
