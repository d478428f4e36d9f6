import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ncclConstants, ncclRows } from '../../src/cuda/nccl/rows';
import { Headers } from './abi-compiler';
import { constantAssertions } from './abi-constants';
import { parameterAssertions } from './abi-signatures';
import { describeReal } from './describe-real';
import { libraryHeaders, toolkits } from './nvidia-files';

const header = join(libraryHeaders.nccl.root, 'include/nccl.h');

// The header's own includes, for types that no row uses, need most of a toolkit.
const declarations = (source) => source.replace(/^#include <cuda_(?!runtime_api).*/gm, '');

/** We pass device addresses as the driver gives them, in 64-bit integers, where NCCL declares pointers. */
const isDeviceAddress = ({ claim }) => /^nccl(All\w+ argument [12]|(Send|Recv) argument 1) /.test(claim);

const asPointer = (assertion) => ({
  ...assertion,
  condition: assertion.condition.replace(/^is_integer<(.*), 8, false>$/, 'std::is_pointer_v<$1>'),
});

describeReal("the bindings of NCCL against NCCL's header", () => {
  it('agree on every signature and constant', () => {
    const assertions = Object.values(ncclRows)
      .flatMap((row) => parameterAssertions(row.symbols[0], `decltype(${row.symbols[0]})`, row))
      .map((assertion) => (isDeviceAddress(assertion) ? asPointer(assertion) : assertion));
    expect(assertions.map(({ claim }) => claim).join()).toContain('ncclUniqueId');
    const wrong = { claim: 'a wrong constant', condition: 'ncclSum == 1' };
    const headers = new Headers(toolkits.at(-1), declarations(readFileSync(header, 'utf8')));
    expect(headers.refute([...assertions, ...constantAssertions(Object.entries(ncclConstants)), wrong])).toEqual([
      wrong.claim,
    ]);
  });
});
