import type { Subject } from '../../explanation';
import { findsNoGpu } from '../programs/no-gpu';
import { gpuUnsupported, unnamedError } from '../programs/paraphrases';
import { isReport } from '../programs/wording';
import { explained, type Row, status } from '../row';
import { kindOfFailure } from './kind';

/** A longer text is a log, in which such common words are no evidence. */
const longestParaphrase = 280;

const negated =
  'found detected detect detecting available recognized recognised recognize installed visible set on find see use using access locate be being'
    .split(' ')
    .map((word) => `not ${word}`);
const failureWords = [...negated, "can't", 'cannot', "doesn't", "couldn't", "won't", "isn't", 'unable', 'unavailable'];
const anchor = [...failureWords, 'fail', 'fails', 'failed', 'failure', 'failing', 'error', 'errors', 'missing'];
const otherVendors = /\b(?:amd|radeon|rocm|hip|intel|metal|mps|apple|vulkan|webgpu|webgl|opengl|adreno|mali)\b/i;

/** A row for the title of a report, or for a program's own short words for a common failure. */
function paraphrase(example: string[], words: string[], line: RegExp, subject: Subject): Row {
  return {
    example,
    anchor: words,
    line,
    means: (_, around) =>
      around.before.length + around.after.length > longestParaphrase ||
      otherVendors.test(around.line) ||
      !isReport.test(around.line.replace(/,.*/, ''))
        ? undefined
        : subject,
    role: 'echo',
    ...kindOfFailure,
  };
}

const notFound =
  "(?:is |was |are |were )?(?:not |isn't |un)(?:be |being )?(?:found|detected|availab\\w+|recogni[sz]ed|installed|visible)";
const cannotFind =
  "(?:not|can't|cannot|couldn't|doesn't|unable to|fail(?:s|ed|ing)? to) (?:find|detect(?:ed|ing)?|see|recogni[sz]e|access|use|using|locate) (?:the |my |an?y? )?";

export const titleRows: Row[] = [
  paraphrase(
    [
      'cuDNN cannot be found by CMake',
      'cuDNN V5.0 OR GREATER NOT FOUND.',
      'Failed to find CUDNN in path: /usr/local/cuda',
    ],
    ['cuDNN'],
    /\bcudnn (?:v?[\d.]+ (?:or greater )?)?(?:is |was )?(?:not|cannot be) (?:found|installed|detected)|(?:not|can't|cannot|unable to|failed to) (?:find|locate) cudnn\b/i,
    explained('cudnn-not-found', {
      meaning: 'The build or the program did not find cuDNN, which is installed apart from the toolkit.',
      causes: [
        'cuDNN or its headers are not installed.',
        'It lies where the build does not look, or is another release.',
      ],
      actions: ['Find it with `cuda-inspect libs`, and give its folder to the build, as with CUDNN_ROOT.'],
    }),
  ),
  paraphrase(
    ['CUDA directory not found.', 'Cannot find the CUDA toolkit'],
    anchor,
    new RegExp(
      `(?:cuda[ _](?:toolkit|directory|path|home|installation|compiler|sdk|headers|libraries)|nvcc)\\W{0,2} (?:${notFound}|is not (?:set|on the path))|${cannotFind}(?:cuda (?:toolkit|install|compiler|path|lib|head)|nvcc)`,
      'i',
    ),
    explained('cuda-toolkit-not-found', {
      meaning: 'The program did not find the CUDA toolkit, which is installed apart from the driver.',
      causes: ['No toolkit is installed.', 'It is not on PATH, or CUDA_HOME or CUDA_PATH points elsewhere.'],
      actions: ['Run `cuda-inspect versions` to see the toolkits here, and point those variables to one.'],
    }),
  ),
  paraphrase(
    ['gpufetch does not detect the GPU', 'Can not recognize CUDA while configuring'],
    [...anchor, 'No GPU', 'No GPUs', 'No NVIDIA', 'No CUDA'],
    new RegExp(
      `\\b(?:gpus?|cuda(?: devices?| driver(?: library)?)?|nvidia(?:-smi| drivers?| card)) ${notFound}|${cannotFind}(?:nvidia|gpus?|cuda)\\b(?!-|.*cudnn| (?:memory|stat|graph|kernel|stream|event|container))|\\bno (?:nvidia |cuda[ -]?(?:capable |enabled )?)?(?:gpu|(?<=cuda.{1,9}|nvidia )(?:device|driver))s? (?:is |are |was |were )?(?:found|detected|available)`,
      'i',
    ),
    findsNoGpu,
  ),
  paraphrase(
    [
      'Build failed due to nvcc',
      'CUDA compilation failing with VS 2022 Community',
      'Cannot build with CUDA on Win11',
      'nvrtc compilation failed',
    ],
    [...anchor, 'nvrtc'],
    /^(?=.*\b(?:cuda|nvcc|nvrtc|with gpu support)\b)(?!.*failed: \w).*(?:\b(?:build(?:ing)?|compil\w+)(?: with cuda)? (?:fail|error)|(?:cannot|can't|doesn't|won't|unable to|fail(?:s|ed)? to) (?:build|compile)|(?:error|fails?|failed) (?:when |while )?(?:building|compiling)|\blink(?:er|ing)? error|(?:cannot|can't) (?:cmake )?configure)/i,
    explained('cuda-build-failed', {
      meaning: "A build with CUDA failed. The compiler's first error says why.",
      causes: ['The toolkit does not suit the host compiler, the GPU or the project.', 'The build did not find nvcc.'],
      actions: ['Explain the whole output of the build. `cuda-inspect doctor` checks nvcc against gcc and the driver.'],
    }),
  ),
  paraphrase(
    ['NCCL Timeout During Multi-Node Training', 'Multi-node training fails due to NCCL error'],
    ['NCCL', 'all_reduce_perf'],
    /(?!^NCCL error$)\bNCCL (?:internal |watchdog |init\w* |communicat\w+ |all_?reduce |(?:\w+ )?tests? )?(?:errors?\b|time ?out|timed out|hang|fail|stuck|crash)|all_reduce_perf (?:fail|hang)|^NCCL\b.{0,40} hangs\b/i,
    explained('nccl-failed', {
      meaning: 'Communication between GPUs failed or hung. This text does not say why.',
      causes: [
        'One rank failed or fell behind, and the others waited for it.',
        'The network interface is the wrong one, /dev/shm is too small, or transfers between the GPUs are broken.',
      ],
      actions: [
        'Run again with NCCL_DEBUG=INFO, and explain the logs of all ranks. `cuda-inspect nccl` tests the same nodes.',
      ],
    }),
  ),
  paraphrase(
    ["CUDA error in func 'dev::eth::CUDAMiner::search'", 'CUDA status Error: file: dark_cuda.c'],
    ['CUDA error', 'CUDA runtime error', 'CUDA status error'],
    /CUDA (?:runtime |status )?error(?: (?:in|at|when|while|after|during|on|with|executing|calling) |: file:)|(?:terminated|crash\w*|model):? (?:with )?CUDA error$/i,
    unnamedError,
  ),
  paraphrase(
    ['Device capability v2.1.0 not supported by available toolchain', 'Unsupported compute capability 12.0'],
    ['capability'],
    /(?:device|compute|cuda) capability \S+ (?:is )?(?:not |un)(?:supported|compatible)|Found GPU\d .* of cuda capability [1-6]\.|Ignoring visible gpu device|unsupported (?:compute|cuda) capability/i,
    gpuUnsupported,
  ),
  paraphrase(
    ['Nvidia Runtime Does Not Work via Docker Compose', "Nvidia GPU in docker doesn't work"],
    ['docker', 'podman'],
    /\b(?:nvidia|gpus?|cuda)\b.{0,30}(?:does not|doesn't|not|stopped) work/i,
    explained('container-gpu-does-not-work', {
      meaning: 'The GPU does not work in a container. This text does not say why.',
      causes: [
        'The container was started without --gpus, or the container toolkit is not set up.',
        "The host's driver does not work, or is too old for the image.",
      ],
      actions: ['Run `cuda-inspect doctor` on the host, and then in the container.'],
    }),
  ),
  {
    example: 'Training crash with "uncorrectable ECC error" and NCCL timeout?',
    anchor: 'uncorrectable ECC error',
    line: /^(?!.*(?:\bno |errors|encountered|Xid|EDAC|DIMM)).*(?:NCCL|CUDA|GPU)/i,
    means: status('runtime', 214),
    ...kindOfFailure,
  },
];
