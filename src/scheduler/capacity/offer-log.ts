import type { Resources } from "../../model/resources.js";

/** Where a queue stands among its siblings. */
export interface Standing {
  /** Queues that may use the partition come first, and among them those with a guarantee. */
  readonly tier: number;
  readonly priority: number;
  readonly usage: number;
  readonly tieRank: number;
}

/** Queues below their guarantee come first; then those of higher priority; then the least used. */
export function byNeed(a: Standing, b: Standing): number {
  if (a.tier !== b.tier) return a.tier - b.tier;
  if (a.priority !== b.priority && a.usage < 1 === b.usage < 1) return b.priority - a.priority;
  return a.usage - b.usage || a.tieRank - b.tieRank;
}

export const BEHIND_ALL: Standing = { tier: Infinity, priority: 0, usage: 0, tieRank: 0 };

/** An offer that reached every child ahead of this standing. */
export interface Offer extends Standing {
  readonly search: number;
  /** What their parent had left for them. */
  readonly slack: Resources;
}

/**
 * A leaf whose applications all wait to be activated, or are at their users' limit, cannot take a node, yet each offer
 * updates its reach. Such leaves tend to be first in line, so they sleep outside it, and their parent logs its offers
 * until they wake.
 */
export class OfferLog {
  sleepers = 0;
  /** Each stopped sooner than the one before; an offer that went further makes older ones pointless. */
  private readonly offers: Offer[] = [];

  add(offer: Offer): void {
    const { offers } = this;
    while (offers.length > 0 && byNeed(offers.at(-1)!, offer) <= 0) offers.pop();
    offers.push(offer);
  }

  lastToReach(standing: Standing): Offer | undefined {
    return this.offers.findLast((offer) => byNeed(standing, offer) < 0);
  }
}

export function offerBefore({ tier, priority, usage, tieRank }: Standing, search: number, slack: Resources): Offer {
  return { tier, priority, usage, tieRank, search, slack };
}
