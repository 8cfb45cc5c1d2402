id: rmsnorm/v1_baseline
family: rmsnorm
version: v1_baseline
order: 0
entry:
  function: rmsnorm_kernel
shapes: [small]
provenance:
  source: jburtoft
  origin: unpublished
  license: MIT
  source_sha256: d5550412d480e1530cb8ae8dcc8402ff56934d51f06fd67f5d081dd2ff12422b
port:
  status: verbatim
  kernel_sha256: d5550412d480e1530cb8ae8dcc8402ff56934d51f06fd67f5d081dd2ff12422b
