family: rmsnorm
description: Root-mean-square normalisation of each row.
shapes:
- id: small
  rows: 128
  columns: 512
