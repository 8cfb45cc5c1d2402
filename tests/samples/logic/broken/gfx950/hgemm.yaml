# A sample in the mapping dialect: shared keys stand once, in DefaultSolution.
MinimumRequiredVersion: 5.0.0
ScheduleName: gfx950
ArchitectureName: gfx950
CUCount: null
DeviceNames: [Device 75a0]
ProblemType:
  OperationType: GEMM
  DataType: Half
DefaultSolution:
  ISA: [9, 5, 0]
  CustomKernelName: ''
  EnableMatrixInstruction: true
  MatrixInstB: 1
  MatrixInstBM: 1
  MIWaveGroup: [2, 2]
  MIWaveTile: [2, 2]
  MIInputPerThread: 4
  WavefrontSize: 64
  WorkGroupMappingXCC: 1
  BufferStore: true
  GlobalReadPerMfma: 1.0
  Valid: true
Solutions:
- SolutionIndex: 0
  SolutionNameMin: Cijk_Ailk_Bljk_HHS_MT64x64x32_MI16x16x1
  MatrixInstruction: [16, 16, 16, 1]
  MatrixInstM: 16
  MatrixInstN: 16
  MatrixInstK: 16
  MIBlock: [16, 16, 16, 1, 1, 1]
  WorkGroup: [32, 8, 1]
- SolutionIndex: 1
  SolutionNameMin: Cijk_Ailk_Bljk_HHS_MT128x128x32_MI32x32x1
  MatrixInstruction: [32, 32, 8, 1]
  MatrixInstM: 32
  MatrixInstN: 32
  MatrixInstK: 8
  MIBlock: [32, 32, 8, 1, 1, 1]
  WorkGroup: [64, 32, 1]
IndexOrder: [2, 3, 0, 1]
ExactLogic:
- - [128, 128, 1, 256]
  - [0, 41.5]
- - [128, 128, 1, 256]
  - [1, 388.25]
RangeLogic: null
PerfMetric: DeviceEfficiency
LibraryType: Equality
