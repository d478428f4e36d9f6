import { ncclData } from '../../workloads/nccl/schema';

export const documents = { nccl: [ncclData] };
