using UdonSharp;
using UnityEngine;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Nearest : TsBehaviour
    {
        private int _index = -1;

        [NetworkCallable]
        public void Run(Vector3[] places, Vector3 here, float reach)
        {
            if (places == null) places = new Vector3[0];
            float nearest = reach * reach;
            int count = places.Length;
            _index = -1;
            for (int i = 0; i < count; i++)
            {
                float distance = (places[i] - here).sqrMagnitude;
                if (distance < nearest)
                {
                    nearest = distance;
                    _index = i;
                }
            }
        }
    }
}
