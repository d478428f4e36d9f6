import { burnData } from '../../workloads/burn/schema';

export const documents = { burn: [burnData] };
