// Needs an idle NVIDIA GPU, nvidia-smi, a toolkit with its compat package in /usr/local/cuda, and a python3 with
// torch, nvidia-ml-py and cuda-bindings. It changes no setting: every fault is caused through the environment.
import './devices';
import './health';
import './memory';
import './top';
import './installations';
import './faults';
import './binary';
import './doctor';
import './variables';
import './pid';
import './observer';
import './run';
import './peers';
import './bandwidth';
import './nccl';
import './burn';
import './selftest';
import './symbols';
import './interop';
