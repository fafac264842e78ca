using System;
using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Ranking : TsBehaviour
    {
        private int[] _order = new int[0];

        [NetworkCallable]
        public void Run(int[] scores)
        {
            if (scores == null) scores = new int[0];
            int count = scores.Length;
            long[] keys = new long[count];
            _order = new int[count];
            for (int i = 0; i < count; i++)
            {
                // Array.Sort is not stable, so a tie goes by position.
                keys[i] = i - ((long)scores[i] << 16);
                _order[i] = i;
            }
            Array.Sort((Array)keys, _order);
        }
    }
}
