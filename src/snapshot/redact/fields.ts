const anyOf = (fields: string) => new RegExp(`\\.(?:${fields.trim().split(/\s+/).join('|')})$`);

export const productField = anyOf('(?:devices|migInstances|procGpus|windowsAdapters|offered).name');

/** No site has a say in these. To alter one that shares a word with a name would garble it, and give the word away. */
const vendorField = anyOf(`
  uuid deviceUuids pciBusId remotePciBusId pcieBridges deviceId computeCapability vbiosVersion driverVersion cudaVersion glibcVersion
  attributes.key driverModel performanceState throttleReasons computeMode virtualization fabric.state handleTypes
  fabricHealth.(?:summary|conditions) recoveryAction
  system.platform system.arch toolVersion createdAt (?:parts|families|loads).id instruction reasons.reason foundVia (?:copies|frameworks|imports|activity).name`);

/** What the site words as it likes, with or without a slash. Paths are also found by their look, in any field. */
const siteField = anyOf(`
  environment value kernelRelease release path realPath prefix sitePackages library libcuda libnvml libcudart`);
const sentenceField = anyOf('detail outcome problem');

/** Mostly public, but a site that builds its own may sign them. */
const labelField = anyOf(`
  distribution.(?:id|like|name) version package packages winner neededBy (?:packages|conflicts).name required installed oldest`);

/** A site's own code can have any name in a symbol. NVIDIA's, the frameworks' and the system's names tell nothing. */
const publicSymbol =
  /^(?:_Z[A-Z]{1,4}(?:3c10|2at|5torch|6caffe2|10tensorflow|St)|(?:GLIBC|GLIBCXX|CXXABI|GCC|G?OMP)_[\d.]+$|_*(?:cu|nv|nccl|npp)[a-z]*[A-Z]|(?:aoti_)?torch_|iJIT_)\w*$/;

export function kindOf(text: string, field: string): 'vendor' | 'path' | 'label' | 'sentence' {
  if (productField.test(field) || vendorField.test(field)) return 'vendor';
  if (field.endsWith('.soname') && /^(?:lib)?(?:cu|nv|npp|nccl)[\w-]*\.(?:so[.\d]*|dll)$/.test(text)) return 'vendor';
  if (field.endsWith('.symbol')) return publicSymbol.test(text) ? 'vendor' : 'label';
  if (field.endsWith('.log.network')) return /^(?:Socket|IB)$/.test(text) ? 'vendor' : 'sentence';
  // Four numbers are no address here.
  if (field.endsWith('.version') && /^\d{1,4}(?:\.\d{1,5}){1,4}$/.test(text)) return 'vendor';
  if (siteField.test(field) || (!sentenceField.test(field) && /^(?:[/\\~]|\.\.?[/\\]|\w:[/\\])/.test(text)))
    return 'path';
  return labelField.test(field) ? 'label' : 'sentence';
}
