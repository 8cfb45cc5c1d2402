- {MinimumRequiredVersion: 4.33.0}
- aquavanjaram
- {Architecture: gfx942, CUCount: 38}
- [Device 74a0, Device 74a1]
- OperationType: GEMM
  DataType: 4
  UseScaleAB: ""
  IndexAssignmentsA: [0, 3, 2]
- - SolutionIndex: 0
    SolutionNameMin: Cijk_Ailk_Bljk_HHS_MT64x64x32_MI16x16x1
    ISA: [9, 4, 2]
    CustomKernelName: ''
    EnableMatrixInstruction: true
    MatrixInstruction: [16, 16, 16, 1]
    MatrixInstM: 16
    MatrixInstN: 16
    MatrixInstK: 32
    MatrixInstB: 1
    MatrixInstBM: 1
    MIBlock: [16, 16, 16, 1, 1, 1]
    MIWaveGroup: [2, 2]
    MIWaveTile: [2, 2]
    MIInputPerThread: 4
    WavefrontSize: 64
    WorkGroup: [32, 8, 1]
    WorkGroupMappingXCC: 1
    BufferStore: true
    GlobalReadPerMfma: 1.0
    Valid: true
  - SolutionIndex: 1
    SolutionNameMin: Cijk_Ailk_Bljk_HHS_MT128x128x32_MI32x32x1
    ISA: [9, 4, 2]
    CustomKernelName: ''
    EnableMatrixInstruction: true
    MatrixInstruction: [32, 32, 8, 1]
    MatrixInstM: 32
    MatrixInstN: 32
    MatrixInstK: 8
    MatrixInstB: 1
    MatrixInstBM: 1
    MIBlock: [32, 32, 8, 1, 1, 1]
    MIWaveGroup: [2, 2]
    MIWaveTile: [2, 2]
    MIInputPerThread: 4
    WavefrontSize: 64
    WorkGroup: [64, 4, 1]
    WorkGroupMappingXCC: 4
    BufferStore: true
    GlobalReadPerMfma: 1.0
    Valid: true
- [2, 3, 0, 1]
- - - [128, 128, 1, 256]
    - [0, 41.5]
  - - [4096, 4096, 1, 1024]
    - [1, 388.25]
- null
- null
- DeviceEfficiency
- Equality
