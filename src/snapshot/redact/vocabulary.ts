import { familyIds } from '../families';
import { apiIds } from '../graphics-apis';

const setOf = (words: string) => new Set(words.split(/[\s-]+/));

/** The layout of systems, toolkits and environments, and what rules look for in a path or a variable. */
const needed = setOf(`
  bin boot dev devices etc kernel lib libs local modules mnt opt proc run sbin share sys system usr var
  amd arm aarch gnu linux musl sbsa win windows wsl microsoft tegra nix
  bc conf dll exe gz json ko py real virtual so xz zst dist site packages targets extras extra updates dkms generic
  cuda nvidia nv compat compatibility stub stubs driver drivers toolkit opengl mps caps uvm tools modeset container
  nvidiactl nvmap nvgpu dxg nvcc nvvm libdevice c10 stdc python conda venv torch jax jaxlib tensorflow cupy onnxruntime
  cudart cublas cublaslt cufft curand cusolver cusparse cusparselt cudnn cudss cufile cupti cutensor nccl npp nppc
  nvcuda nvml nvrtc nvjitlink nvfatbin nvjpeg nvinfer nvshmem ptxjitcompiler gpucomp tensorrt asan clang rt glibc
  include
  all none void set nodevfiles compute utility graphics video display ngx lazy eager fastest first pci bus id com k8s`);

/** Logins and host names that thousands of machines have. */
const anonymous = setOf('admin administrator app gpu home localhost root tmp ubuntu user users workspace');

/** Usual in paths and in the names of programs. No first name belongs here, since a stranger's would stay. */
const usual = setOf(`
  afs apps archive backup beegfs build builds cache cluster code common config current data dataset datasets default
  deps disk downloads env envs export external file files fs fsx global gpfs group groups homes include install
  installs latest library lustre media misc ml models module my net new nfs node nonexistent old other people pkg pkgs
  private prod program programs project projects public raid release repo repos scratch sdk server services shared
  setup cmakelists txt makefile software src srv ssd staff storage store student students sw temp test vol volumes work http https path ld
  anaconda miniconda miniforge mamba mambaforge micromamba pyenv pixi poetry pypoetry pipx virtualenv virtualenvs
  pip uv version versions cpython meta info base spack easybuild cvmfs gcc gcccore llvm intel hpc math comm openmpi
  mpi ucx hpcx cudatoolkit computing corporation nvsmi appdata roaming desktop documents syswow driverstore
  filerepository inf dispi scripts linuxbrew snap flatpak docker containerd podman singularity apptainer kubernetes
  kubelet pods overlay merged cgroup slurm systemd selinux enforce modprobe blacklist weak legacy open host visible
  bus chassis class cmdline control cpuinfo disable dmi efi efivars enable enabled fabricmanager family fd firmware
  gpus hmm id information iommu kmsg limits link lockdown meminfo numa nvswitch online os osrelease parameters pci
  power secureboot security self shm sig speed stat stats status success suspend thread type vendor width
  dri drm egl gl glx gles glvnd icd vulkan vdpau xdg xext xcb lvp radeon nvscibuf nvscisync nvdxgdmal cxx stdc gomp
  omp jemalloc tcmalloc minimal mimalloc tsan ubsan mkl pthread dl core capi cc framework providers runtime xla
  plugin plugins pjrt cpu rocm torchvision torchaudio pytorch triton tritonserver vllm sglang ollama llama jupyter
  ipykernel ipython pt main worker train serve java matlab ffmpeg blender xorg xwayland gnome shell kwin chrome
  firefox explorer dwm aws azure gcp gke oracle cloud oem pve lts lowlatency standard default arch fc uek
  input output mig pcie sxm nvl geforce rtx gtx ti super device management cdi imex channel channels
  amazon efa ofi neuron sagemaker dlami deeplearning google gib tcpx tcpxo fastrak azureml databricks kaggle colab
  rh toolset devtoolset scl cray pe craype mpich mvapich pmix pmi hwloc libfabric ucc hcoll sharp mellanox mlnx ofed
  doca rdma ibverbs rdmacm gdrcopy gdrapi gds nvhpc hpcsdk compilers compiler oneapi tbb openblas blas lapack fftw
  hdf5 netcdf boost cmake lmod modulefiles ohpc pub eb eessi cm pbs lsf sge condor enroot pyxis rancher k3s k0s crio
  vgpu hami hostengine dcgm dcgmi exporter persistenced powerd gridd smi nsight nsys ncu systems sanitizer gdb nvtx
  nvperf nvblas nvtoolsext nvcuvid nvoptix optix encode glcore eglcore glsi tls cfg allocator nvcomp cuquantum
  custatevec cutensornet cuobjdump cccl crt nvdisasm builtins ops cnn adv graph engines precompiled compiled pscratch nobackup proj weka vast ceph cephfs panfs workspaces heuristic infer
  deepspeed megatron nemo horovod transformers transformer engine accelerate xformers flash attn flashinfer
  bitsandbytes lightning keras tf nightly numba numpy scipy rapids cudf cuml rmm dask dali xgboost lightgbm paddle
  paddlepaddle mxnet opencv onnx trt trtllm llm deepstream isaac comfyui huggingface ctranslate2 cpp c10 bindings
  enginecore apiserver scheduler detokenizer idle torchrun uvicorn gunicorn celery raylet raytrainworker rayworkerwrapper
  gromacs gmx lammps lmp namd vasp julia rstudio rsession hashcat obs steam plasmashell mutter sddm gdm
  expandable segments split size mb garbage collection threshold roundup power2 divisions backend native cudamallocasync
  pinned true false platform bfc async dir dump eth eth0 ib ib0 lo ptx
  zstd lz4 bz2 lzma ssl crypto ffi curl xml2 util resolv nsl gfortran quadmath atomic elf udev glib gthread gobject
  wayland client gbm xau xdmcp bsd sndfile sox jpeg png avcodec avformat avutil msvcp vcruntime ucrtbase`);

/** The ids and names of distributions and their releases. Some are first names, so they are harmless only there. */
const distributions = setOf(`
  almalinux alinux alpine altlinux amzn anolis antergos aosc archarm archlinux arcolinux artix aurora azurelinux bazzite
  bluefin bottlerocket buildroot cachyos cbl centos chainguard chromeos clear clearlinux cloudlinux coreos cos debian deepin
  devuan elementary endeavouros endless euleros fedora flatcar freedesktop garuda gentoo guix kali kde kylin leap linuxmint lmde
  mageia mandriva manjaro mariner microos mint mx neon nixos nobara ol openeuler opencloudos openmandriva opensuse openwrt
  parrot photon pikaos poky pop pureos raspbian rhcos rhel rocky scientific silverblue kinoite slackware sle sled sles sl
  solus steamos suse talos tencentos trisquel tumbleweed tuxedo uos virtuozzo wolfi zorin alibaba optimized from
  red hat enterprise stream edition workstation desktop rolling plasma image sap micro lake
  buster bullseye bookworm trixie forky sid bionic focal jammy noble numbat jellyfish fossa beaver
  maipo ootpa plow coughlan green obsidian blue onyx quartz karoo thirty forty one two three four five six seven eight nine
  stoat tapir uakari vicuna warbler xantusia yarara sky stone midnight emerald sapphire turquoise lime shamrock seafoam
  cerulean teal sage purple moss tiger smilodon oncilla puma caracal kodkod lynx pampas cat ocelot leopard serval margay lion`);

/** A release, a date, a commit or a vendor's build, as in `2.5.0a0+872d972e41.nv24.08`. */
const build =
  /^(?:\d{1,8}(?:(?:a|b|rc)\d{1,3})?|(?:dev|nv|rocm|sp|cxx)\d{1,8}|(?:g|git)?(?=\d*[a-f])[\da-f]{7,10}|abi|xpu)$/;

/** What the driver, the loader and this program say outside paths. */
const spoken = setOf(`
  ${familyIds.join(' ')} ${apiIds.join(' ')} darwin debian fedora rhel centos rocky almalinux suse opensuse sles nixos
  amzn nvlddmkm nouveau nova vfio pciback basicdisplay wheel loader known folder option rpath preload tpu
  exclusive process prohibited pass through vgpu vsga wddm tcc mcdm not supported started in progress completed
  idle application clocks cap hardware slowdown thermal brake sync boost posix descriptor fabric
  ada grid jetson laptop max mesa mobile orin quadro tesla thor titan
  an and as at be but by cannot context device directory do does error exist failed for found from had has here is it
  its left needs no object of on one only or out permission read required returned such that the this to two up used
  was with wrote cut short`);

/** Longer numbers are accounts, jobs and serials. An architecture may end in a letter, as in `9.0a` and `sm_100f`. */
const number = /^(?:\d{1,4}(?:gb|xx?)?|\d{1,3}[af])$/;
/** Only these words take a number. Others, such as `gpu17`, are the names of hosts. */
const neededRelease = /^(?:cu(?:da)?1\d\d?x?|py(?:thon)?[23]\d{0,2}|nvidia\d\d?|x86|x64|wsl\d|(?:ppc|powerpc)64le)$/;
const usualRelease =
  /^(?:(?:(?:ana|mini)conda|miniforge|amzn|cp|data|deb|disk|el|fc|fs|home|libiomp|libmlx|msvcp|vcruntime|tp|pp|dp|ep|openmpi|post|rc|scratch|soc|sse|sxm|ubuntu|v)\d{1,4}(?:uek)?|r[3-9]\d[05]|hbm\de?|0x\d|(?:lib)?(?:[a-z]|x11))$/;
/** Hosts are often named after their GPUs. */
const product = /^(?:(?:[abhlptv]|g[bh])[1-48]0{0,2}s?|a[2-6]000)$/;

/** Words that hold punctuation. A snapshot's parts are joined by GPUs' UUIDs and PCI addresses. */
export const neededCompound = [
  /(?:GPU|MIG)(?:-GPU)?(?:-[\da-fA-F]{1,32}){1,5}/,
  /(?:gpu|mig)-[\da-f]{8}(?:-[\da-f]{1,12}){0,4}/,
  /(?:pci)?[\da-f]{4,8}:[\da-f]{2}(?::[\da-f]{2}\.\d)?/,
  // A wheel that bundles a library puts a hash in its name.
  /lib(?:cu|nv)[a-zA-Z]{2,12}[-.][\da-f]{8}\.so/,
  /(?:lib)?nvidia-ml|max_link|compat_orin|SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c/,
]
  .map(({ source }) => source)
  .join('|');
const wholeCompound = new RegExp(`^(?:${neededCompound})$`);

/** `libcublas` and `cublas64` are spellings of `cublas`. */
const isIn = (words: Set<string>, word: string) =>
  words.has(word) || words.has(word.replace(/^lib(?=[a-z])|(?:32|64)$/g, ''));

/** Whether a word stays even where it is someone's name. */
export function isFixed(word: string): boolean {
  const lower = word.toLowerCase();
  return (
    isIn(needed, lower) ||
    anonymous.has(lower) ||
    number.test(lower) ||
    neededRelease.test(lower) ||
    wholeCompound.test(word)
  );
}

/** Whether a word in a path tells nothing of the site. */
export function isPublic(word: string): boolean {
  const lower = word.toLowerCase();
  return isIn(usual, lower) || isFixed(word) || usualRelease.test(lower) || product.test(lower);
}

/** Whether a word in the name of a distribution, a package or a version tells nothing of the site. */
export const isPublicInLabel = (word: string): boolean =>
  isPublic(word) || distributions.has(word.toLowerCase()) || build.test(word.toLowerCase());

/** Whether a word in a sentence is likelier ours than a name. Two hexadecimal digits are part of a VBIOS's version. */
export const isOrdinary = (word: string): boolean =>
  isPublic(word) || spoken.has(word.toLowerCase()) || /^[\da-f]{2}$/i.test(word);

/** Whether a word goes with a number in names that are not a host's: `cuda-12`, `libcuda.so.1`, `a100-80gb`. */
export const takesNumber = (word: string): boolean => /^(?:cu|nv|lib|so$|x86$|py|sxm)|gb$/i.test(word);
