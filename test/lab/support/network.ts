import { randomInt, randomUUID } from 'node:crypto';
import { getContainerRuntimeClient } from 'testcontainers';

export type Network = { name: string; gateway: string; address(index: number): string; remove(): Promise<void> };

/** Makes a network that leads nowhere. Its subnet is drawn by lot, clear of k3s's 10.42 and 10.43, until one is free. */
export async function createNetwork(attempts = 5): Promise<Network> {
  const client = await getContainerRuntimeClient();
  const name = `baton-lab-${randomUUID()}`;
  const prefix = `10.${randomInt(200, 250)}.${randomInt(256)}`;
  const gateway = `${prefix}.1`;
  try {
    const network = await client.network.create({
      Name: name,
      Driver: 'bridge',
      Internal: true,
      IPAM: { Driver: 'default', Config: [{ Subnet: `${prefix}.0/24`, Gateway: gateway }] },
    });
    return {
      name,
      gateway,
      address: (index) => `${prefix}.${11 + index}`,
      remove: () => client.network.remove(network),
    };
  } catch (error) {
    if (attempts === 1) throw error;
    return createNetwork(attempts - 1);
  }
}
